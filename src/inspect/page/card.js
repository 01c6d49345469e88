// A described value as a card of fields: a component, a service or a system's state.
import { request } from './api.js';
import { make, rows, setText, smallButton } from './dom.js';
import { fieldRow } from './field.js';
import { notes, shortName } from './format.js';
import { handleMeant } from './references.js';
import { shapeRow } from './shapes.js';
import { change, inThePast, mayEdit, state } from './state.js';
import { navigate } from './view.js';

/**
 * @import {Field} from './field.js'
 * @import {Holder, Shape} from './shapes.js'
 * @typedef {{name: string, size: number, fields: Field[], shapes: Shape[], partial: boolean, added: boolean,
 *            local?: boolean, read_only?: boolean}} Value
 * @typedef {{field?: Field, shape?: Shape, fields: Field[]}} Line
 */

/** The types whose cards the user has folded away, on any entity. @type {Set<string>} */
const folded = new Set();

/** A heading for each item of a growable array, at the item's first field. @param {Shape} array @param {Field[]} fields @returns {Shape[]} */
function itemsOf({ path, growable, from = 0, shown = 0 }, fields) {
    return Array.from({ length: growable ? shown : 0 }, (_, i) => {
        const item = `${path}[${from + i}]`;
        return { path: item, kind: 'item', from: from + i, at: fields.findIndex((field) => field.path.startsWith(item)) };
    });
}

/** The fields, with each shape before the one that it is at. @param {Value} value @returns {Line[]} */
function linesOf({ fields, shapes }) {
    const all = shapes.flatMap((shape) => [shape, ...itemsOf(shape, fields)]);
    return [...fields, undefined].flatMap((field, index) => [
        ...all.filter(({ at }) => at === index).map((shape) => ({ shape, fields })),
        ...(field ? [{ field, fields }] : []),
    ]);
}

/** @param {Field} field @param {Holder} holder @param {boolean} hasHistory */
function bind({ path, kind }, holder, hasHistory) {
    return {
        label: `${shortName(holder.type)}.${path}`,
        editable: holder.editable,
        send: async (/** @type {any} */ value) =>
            request('PUT', holder.path, { field: path }, kind === 'entity' ? await handleMeant(value) : value),
        plot: hasHistory && path ? () => navigate({ plot: holder.path, field: path }) : undefined,
    };
}

/** @param {string} path the value's, in the API @param {Value} first */
export function valueCard(path, { name, size, local = false, read_only: readOnly = false }) {
    const holder = { path, type: name, editable: () => !readOnly && mayEdit(local) };
    const remove = smallButton('×', `Remove ${name}`, () => change('DELETE', path));
    remove.hidden = !path.startsWith('entities/');
    const note = make('span', { className: 'quiet' });
    const lines = make('div');
    const summary = make('summary', { title: name }, make('h3', {}, shortName(name)), note, remove);
    const node = make('details', { open: !folded.has(name), className: size ? 'card' : 'card tag' }, summary, lines);
    node.ontoggle = () => (node.open ? folded.delete(name) : folded.add(name));

    /** @param {Line} first */
    function lineRow({ field, shape }) {
        if (field) {
            const row = fieldRow(field, bind(field, holder, !local && !readOnly && !state.time?.read_only));
            return { node: row.node, update: (/** @type {Line} */ line) => line.field && row.update(line.field) };
        }
        const row = shapeRow(/** @type {Shape} */ (shape), holder);
        return { node: row.node, update: (/** @type {Line} */ line) => line.shape && row.update(line.shape, line.fields) };
    }
    const showLines = rows(lines, (/** @type {Line} */ line) => `${(line.field ?? line.shape)?.kind} ${(line.field ?? line.shape)?.path}`, lineRow);

    /** @param {Value} value */
    function update(value) {
        showLines(linesOf(value));
        remove.disabled = !holder.editable();
        const side = local && (inThePast() ? 'local, so not rewound' : 'local');
        setText(note, notes(readOnly ? 'read-only' : side, !size && 'tag', value.added && 'just added', value.partial && 'shown in part'));
    }
    return { node, update };
}

/**
 * @param {Element} parent
 * @returns {(cards: {path: string, value: Value}[]) => void}
 */
export function cardList(parent) {
    return rows(parent, ({ path }) => path, ({ path, value }) => {
        const card = valueCard(path, value);
        return { node: card.node, update: (item) => card.update(item.value) };
    });
}
