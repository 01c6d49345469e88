// What an entity has beside its components: its name, its parent and other ties, and its groups.
import { request } from './api.js';
import { find, make, rows, smallButton } from './dom.js';
import { textBox } from './editors.js';
import { fieldRow } from './field.js';
import { idMeant } from './references.js';
import { change, mayEdit } from './state.js';

/** @import {Entity} from './details.js' */

/** @param {Entity} entity */
function fieldsOf(entity) {
    const ties = /** @type {const} */ (['parent', 'owner', 'team']);
    return [
        { path: 'name', kind: 'string', value: entity.name ?? '' },
        { path: 'enabled', kind: 'bool', value: entity.enabled },
        { path: 'role', kind: 'string', value: entity.role ?? '' },
        ...ties.map((path) => ({ path, kind: 'entity', value: null, target: entity[path] })),
    ];
}

/** @param {Entity} first */
function groupsRow({ id, local }) {
    /** @type {string[]} */
    let groups = [];
    const chips = make('span', { className: 'chips' });
    const box = textBox('Add to a group', (name) => request('PATCH', `entities/${id}`, {}, { groups: [...groups, name.trim()] }));
    box.node.placeholder = 'add…';
    const showChips = rows(chips, (/** @type {string} */ name) => name, (name) => {
        const leave = smallButton('×', `Leave the group ${name}`, () => change('PATCH', `entities/${id}`, { groups: groups.filter((group) => group !== name) }));
        return { node: make('span', { className: 'chip' }, name, leave), update: () => (leave.disabled = !mayEdit(local)) };
    });

    /** @param {Entity} entity */
    function update(entity) {
        showChips((groups = entity.groups));
        box.show('');
        box.node.disabled = !mayEdit(local);
    }
    return { node: make('div', { className: 'field' }, make('span', {}, 'groups'), make('div', {}, chips, box.node), box.fault), update };
}

/** @param {Entity} first */
function form(first) {
    const fields = fieldsOf(first).map((field) => fieldRow(field, {
        label: field.path[0].toUpperCase() + field.path.slice(1),
        editable: () => mayEdit(first.local),
        send: async (value) => request('PATCH', `entities/${first.id}`, {}, { [field.path]: field.kind === 'entity' ? await idMeant(value) : value }),
    }));
    const groups = groupsRow(first);

    /** @param {Entity} entity */
    function update(entity) {
        fieldsOf(entity).forEach((field, i) => fields[i].update(field));
        groups.update(entity);
    }
    return { node: make('div', {}, ...fields.map(({ node }) => node), groups.node), update };
}

const showForms = rows(find('identity'), (/** @type {Entity} */ entity) => entity.id, form);

/** @param {Entity} entity */
export const showIdentity = (entity) => showForms([entity]);
