// Questions to the user, one at a time.
import { button, find, make, setText } from './dom.js';
import { reasonOf } from './state.js';

const dialog = find('dialog', HTMLDialogElement);

/**
 * Asks, with a button for each answer. An answer that is refused leaves the dialog open, and says why.
 * @param {string} title
 * @param {(Node | string)[]} content
 * @param {Record<string, () => unknown>} answers
 */
export function ask(title, content, answers) {
    if (dialog.open) return;
    const fault = make('p', { className: 'fault', role: 'alert' });
    let busy = false;

    /** @param {() => unknown} answer */
    async function give(answer) {
        if (busy) return;
        busy = true;
        try {
            await answer();
            dialog.close();
        } catch (error) {
            setText(fault, reasonOf(error));
        }
        busy = false;
    }
    const buttons = Object.entries(answers).map(([text, answer], index) =>
        button(text, () => give(answer), { className: index ? '' : 'primary' }));
    const form = make('div', {}, ...content);
    form.oninput = () => setText(fault, '');
    form.onkeydown = (event) => {
        if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
        event.preventDefault();
        buttons[0].click();
    };
    dialog.replaceChildren(make('h2', { id: 'dialog-title' }, title), form, fault,
        make('div', { className: 'buttons' }, ...buttons, button('Cancel', () => dialog.close())));
    dialog.showModal();
}

/** @param {string} text @param {HTMLElement} control */
export function labelled(text, control) {
    control.ariaLabel = text;
    return make('label', {}, make('span', {}, text), control);
}
