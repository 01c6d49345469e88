// The shortcuts, and guards against doing a thing twice by accident.
import { find } from './dom.js';

/** @type {Record<string, string>} */
const shortcuts = { ' ': 'play', ',': 'back', '.': 'step', '/': 'search', n: 'spawn' };

/** The control that an event is for, unless it is one that is meant to be pressed again and again. @param {Event} event */
const singleShot = ({ target }) => (target instanceof Element ? target.closest('button:not(.repeats), summary') : null);

addEventListener('keydown', (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.repeat && [' ', 'Enter'].includes(event.key) && singleShot(event)) event.preventDefault();
    if (find('dialog', HTMLDialogElement).open || event.altKey) return;

    // A box with a draft in it, or a search box, has an undo of its own.
    const commanded = event.ctrlKey || event.metaKey;
    const undoes = commanded && event.key === 'z' && !target.matches('.draft, [type=search]');
    const typing = target.matches('input:not([type=range], [type=checkbox]), textarea, select');
    const pressing = event.key === ' ' && target.matches('button, summary, [type=checkbox]');
    const id = undoes ? 'undo' : commanded || typing || pressing ? '' : shortcuts[event.key];
    if (!id) return;
    event.preventDefault();
    if (id === 'search') find(id, HTMLInputElement).select();
    else if (!event.repeat || find(id).matches('.repeats')) find(id).click();
});

addEventListener('click', (event) => {
    // The second half of a double click would land on whatever has taken the first one's place.
    if (event.detail > 1 && singleShot(event)) {
        event.preventDefault();
        event.stopPropagation();
    }

    // What the mouse has pressed does not keep the focus, so Space still pauses.
    const focused = document.activeElement;
    if (event.detail && focused instanceof HTMLElement && focused.matches('button, summary, [type=checkbox]')) focused.blur();
}, true);
