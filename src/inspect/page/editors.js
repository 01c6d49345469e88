// The controls that edit a value. None writes anything until the user says so.
import { refreshAll } from './api.js';
import { make, options, plainOption, setText } from './dom.js';
import { reasonOf, state } from './state.js';

/**
 * Sends a value, and shows beside its control why that is refused.
 * @template T
 * @param {(value: T) => Promise<unknown>} send
 */
export function sender(send) {
    const fault = make('p', { className: 'fault', role: 'alert' });

    /** @param {T} value */
    async function submit(value) {
        try {
            await send(value);
            setText(fault, '');
            return true;
        } catch (error) {
            setText(fault, reasonOf(error));
            fault.scrollIntoView({ block: 'nearest' });
            return false;
        } finally {
            refreshAll();
        }
    }
    return { fault, submit };
}

/** @param {string} label @param {(value: boolean) => Promise<unknown>} send */
export function checkbox(label, send) {
    const node = make('input', { type: 'checkbox', ariaLabel: label });
    const { fault, submit } = sender(send);
    node.onchange = () => submit(node.checked);
    return { node, fault, show: (/** @type {boolean} */ value) => (node.checked = value) };
}

/**
 * A choice from its open list is sent at once. Keys that pass through the choices send nothing until Enter.
 * @param {string} label @param {string[]} constants @param {(value: string) => Promise<unknown>} send
 */
export function menu(label, constants, send) {
    const node = make('select', { ariaLabel: label });
    const showChoices = options(node);
    const { fault, submit } = sender(send);
    let shown = '';
    let browsing = false;
    const isDraft = () => node.classList.contains('draft');

    function commit() {
        node.classList.remove('draft');
        shown = '';
        submit(node.value);
    }
    function drop() {
        if (isDraft()) node.value = shown;
        node.classList.remove('draft');
        browsing = false;
    }
    node.onchange = () => (browsing ? node.classList.add('draft') : commit());
    node.onblur = drop;
    node.onpointerdown = () => (browsing = false);
    node.onkeydown = (event) => {
        browsing = !event.altKey && ![' ', 'Enter', 'F4'].includes(event.key);
        if (event.key === 'Escape') drop();
        if (event.key !== 'Enter' || !isDraft()) return;
        event.preventDefault();
        commit();
    };

    /** @param {string} value */
    function show(value) {
        if (shown === value || isDraft()) return;
        showChoices([...new Set([...constants, value])].map(plainOption));
        node.value = shown = value;
    }
    return { node, fault, show };
}

/**
 * Enter or Tab sends what was typed, and Escape drops it. Until then, and if it is refused, it stays as a draft.
 * @param {string} label @param {(text: string, original: string) => Promise<unknown>} send also gets what the draft began as
 * @param {boolean} [wraps] it grows with its text, and Shift+Enter begins a line
 */
export function textBox(label, send, wraps = false) {
    const node = wraps ? make('textarea', { rows: 1 }) : make('input', { type: 'text' });
    Object.assign(node, { ariaLabel: label, spellcheck: false, autocomplete: 'off' });
    const { fault, submit } = sender((/** @type {string} */ text) => send(text, original));
    let latest = '';
    let original = '';
    const isDraft = () => node.classList.contains('draft');

    function drop() {
        node.classList.remove('draft');
        setText(fault, '');
        node.value = original = latest;
        node.select();
    }
    async function commit() {
        const text = node.value;
        if (!isDraft() || !(await submit(text))) return;
        original = text;
        if (node.value !== text) return;
        node.classList.remove('draft');
        if (document.activeElement === node) node.select();
    }
    node.oninput = () => {
        node.classList.add('draft');
        setText(fault, '');
    };
    node.onfocus = () => isDraft() || node.select();
    node.onkeydown = (event) => {
        const enters = event.key === 'Enter' && !(wraps && event.shiftKey);
        if (event.isComposing) return;
        if (enters) event.preventDefault();
        if (enters || event.key === 'Tab') commit();
        if (event.key === 'Escape') isDraft() ? drop() : node.blur();
    };

    /** A value does not change under the caret while the world runs. @param {string} text */
    function show(text) {
        latest = text;
        if (node.disabled && isDraft()) drop(); // or it would pass for the value in the past
        const focused = document.activeElement === node;
        const whole = node.selectionStart === 0 && node.selectionEnd === node.value.length;
        if (isDraft() || node.value === text || (focused && !whole && !state.time?.paused)) return;
        node.value = original = text;
        node.style.setProperty('--length', String(text.length));
        if (focused && whole) node.select();
    }
    return { node, fault, show };
}
