// Adding a component or a pair to the selected entity. Choosing one does nothing until "Add" is pressed.
import { refreshAll, request } from './api.js';
import { ask, labelled } from './dialog.js';
import { find, make, options } from './dom.js';
import { shortName } from './format.js';
import { idMeant } from './references.js';
import { change, mayEdit, state } from './state.js';
import { view } from './view.js';

/** @import {Entity} from './details.js' */

const choice = find('add', HTMLSelectElement);
const adder = find('add-button', HTMLButtonElement);
const showChoices = options(choice);

/** @param {Entity} entity */
export function showAddable(entity) {
    const absent = state.types.filter((type) => !entity.components.some(({ name }) => name === type));
    showChoices([['', 'Add a component or a pair…'], ...absent.map((type) =>
        /** @type {[string, string]} */ ([type, state.relations.has(type) ? `${shortName(type)} (pair)` : shortName(type)]))]);
    choice.disabled = !mayEdit(entity.local);
    adder.disabled = choice.disabled || !choice.value;
}

/** @param {string} path @param {string} relation */
function addPair(path, relation) {
    const target = make('input', { type: 'text', placeholder: 'a name, a path, or an id such as #7' });
    ask(`Add a pair of ${shortName(relation)}`, [labelled('Target', target)], {
        async 'Add the pair'() {
            await request('PUT', path, { target: (await idMeant(target.value)) ?? '' }, {});
            refreshAll();
        },
    });
}

choice.onchange = () => (adder.disabled = !choice.value);
adder.onclick = () => {
    const type = choice.value;
    const path = `entities/${view.entity}/${encodeURIComponent(type)}`;
    choice.value = '';
    choice.focus();
    adder.disabled = true;
    if (state.relations.has(type)) addPair(path, type);
    else change('PUT', path, {});
};
