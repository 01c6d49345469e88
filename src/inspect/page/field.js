// One field of a value: its name, its editor, and what it is at other moments.
import { Verbatim } from './api.js';
import { make, setText, smallButton } from './dom.js';
import { checkbox, menu, textBox } from './editors.js';
import { brief, bytes } from './format.js';
import { referenceText } from './references.js';
import { state } from './state.js';

/**
 * @import {Reference} from './state.js'
 * @typedef {{path: string, kind: string, value: unknown, before?: unknown, present?: unknown,
 *            target?: Reference | null, constants?: string[], cut?: number}} Field
 * @typedef {{label: string, send: (value: any) => Promise<unknown>, editable: () => boolean,
 *            plot?: () => void}} Binding What a field belongs to. A reference is sent as it was typed.
 */

/** @type {Record<string, string>} */
const advice = {
    time: 'seconds, or 250ms, or never',
    angle: 'radians, or 90deg',
    entity: 'a name, a path, an id such as #7 or 7v1, or null',
    string: 'text; Shift+Enter begins a line',
    bytes: 'hexadecimal bytes, since it has no field list',
};

/** Text that is not UTF-8 comes as an array, and a text box would lose a carriage return. @param {string} kind @param {unknown} value */
const needsJson = (kind, value) => kind === 'string' && (typeof value !== 'string' || value.includes('\r'));

/** @param {string} kind @param {any} value */
export function textOf(kind, value) {
    if (kind === 'entity' && typeof value !== 'string') return value ? `#${value.index}v${value.generation}` : '';
    if (kind === 'time' && typeof value === 'number') return `${value}s`;
    if (Object.is(value, -0)) return '-0';
    return typeof value === 'object' || needsJson(kind, value) ? JSON.stringify(value) : String(value);
}

/** @param {Field} first @param {Binding} binding */
function editorFor({ kind, constants = [] }, { label, send }) {
    if (kind === 'bool') {
        const box = checkbox(label, send);
        return { ...box, show: (/** @type {Field} */ field) => box.show(field.value === true) };
    }
    if (kind === 'enum') {
        const list = menu(label, constants, (name) => send(/^-?\d+$/.test(name) ? new Verbatim(name) : name));
        return { ...list, show: (/** @type {Field} */ field) => list.show(String(field.value)) };
    }

    // The program reads a number from a string too, and explains what does not fit.
    let isJson = false;
    const wraps = ['string', 'bytes', 'entity'].includes(kind);
    const box = textBox(label, (text) => send(isJson && /^["[]/.test(text) ? new Verbatim(text) : text), wraps);
    if (kind === 'entity') box.node.placeholder = 'none';

    /** @param {Field} field */
    function show(field) {
        isJson = needsJson(kind, field.value);
        box.show(field.target ? referenceText(field.target) : textOf(kind, field.value));
    }
    return { ...box, show };
}

/** What it is at another moment: in the past, the present; otherwise the step before. @param {Field} field */
function remarkOn(field) {
    /** @param {unknown} value */
    const short = (value) => (value === null ? 'none' : textOf(field.kind, brief(value)).replace(/^(.{40}).+/s, '$1…') || 'empty');
    if (field.cut) return `only the beginning of ${bytes(field.cut)}`;
    if ('present' in field) return `now ${short(field.present)}`;
    if ('before' in field && state.time?.paused) return `was ${short(field.before)}`;
    if (needsJson(field.kind, field.value)) return 'as JSON';
    const turned = field.kind === 'angle' && typeof field.value === 'number';
    return turned ? `${((Number(field.value) * 180) / Math.PI).toFixed(1)}°` : '';
}

/** @param {Field} first @param {Binding} binding */
export function fieldRow(first, binding) {
    const { path, kind } = first;
    const editor = editorFor(first, binding);
    editor.node.title = advice[kind] ?? kind;
    const remark = make('span', { className: 'remark' });
    const follow = make('a', { title: 'Go to this entity' }, 'open →');
    const name = make('span', { title: `${path}: ${kind}` }, path.replace(/[._[]/g, '\u200b$&') || 'bytes');
    const plot = binding.plot ? smallButton('∿', `History of ${binding.label}`, binding.plot) : make('span');
    const node = make('div', { className: 'field' }, name, make('div', {}, editor.node, follow, remark), plot, editor.fault);

    /** @param {Field} field */
    function update(field) {
        editor.show(field);
        editor.node.disabled = !binding.editable() || Boolean(field.cut);
        node.classList.toggle('changed', 'before' in field);
        node.classList.toggle('differs', 'present' in field);
        setText(remark, remarkOn(field));
        follow.hidden = !field.target;
        if (field.target) follow.href = `#${field.target.id}`;
    }
    return { node, update };
}
