// The rows of a value that are not one field: an array's heading, a colour's swatch, a list's node.
import { refreshAll } from './api.js';
import { button, make, setText, smallButton } from './dom.js';
import { count, countOf, shortName } from './format.js';
import { change, link } from './state.js';

/**
 * @import {Field} from './field.js'
 * @import {Reference} from './state.js'
 * @typedef {{path: string, kind: string, at: number, count?: number, from?: number, shown?: number,
 *            growable?: boolean, type?: string, owner?: Reference | null, previous?: Reference | null,
 *            next?: Reference | null}} Shape
 * @typedef {{path: string, type: string, editable: () => boolean}} Holder The value, and its path in the API.
 * @typedef {{node: HTMLElement, update: (shape: Shape, fields: Field[]) => void}} ShapeRow
 */

const itemsInPage = 64;

/** The first item shown of each long array, by "TYPE/PATH". @type {Map<string, number>} */
const firstItems = new Map();

/** The parameter that asks for those. */
export const arrayPages = () => [...firstItems].slice(-20).map(([key, first]) => `${key}:${first}`).join();

/** @param {Shape} first @param {Holder} holder @returns {ShapeRow} */
function arrayRow({ path, growable }, holder) {
    let now = { items: 0, from: 0, shown: 0 };
    const label = `${shortName(holder.type)}.${path}`;

    /** @param {number} first */
    function turnTo(first) {
        firstItems.delete(`${holder.type}/${path}`);
        if (first > 0) firstItems.set(`${holder.type}/${path}`, first);
        refreshAll();
    }
    const about = make('span', { className: 'quiet' });
    const earlier = smallButton('‹', `Earlier items of ${label}`, () => turnTo(now.from - Math.min(Math.max(now.shown, page), itemsInPage)));
    const later = smallButton('›', `Later items of ${label}`, () => turnTo(now.from + now.shown));
    const add = smallButton('+', `Add an item to ${label}`, async () => {
        const { items, from, shown } = now;
        await change('POST', holder.path, { insert: items }, { field: path });
        if (from + shown < items || shown === itemsInPage) turnTo(items);
    });
    for (const control of [earlier, later, add]) control.classList.add('repeats');
    add.hidden = !growable;
    let page = 1;

    /** @param {Shape} shape */
    function update({ count: items = 0, from = 0, shown = 0 }) {
        now = { items, from, shown };
        page = Math.max(page, shown, from + shown === items ? Math.min(from, itemsInPage) : 0);
        setText(about, shown < items ? `${count(from)}–${count(from + shown - 1)} of ${countOf(items, 'item')}` : countOf(items, 'item'));
        earlier.hidden = later.hidden = shown === items;
        earlier.disabled = !from;
        later.disabled = from + shown >= items;
        add.disabled = !holder.editable();
    }
    return { node: make('div', { className: 'field shape' }, make('span', {}, path), make('div', {}, about, earlier, later), add), update };
}

/** The heading of one item of a growable array. @param {Shape} first @param {Holder} holder @returns {ShapeRow} */
function itemRow({ path, from = 0 }, holder) {
    const array = path.replace(/\[\d+\]$/, '');
    const label = `${shortName(holder.type)}.${path}`;
    const insert = button('Insert', () => change('POST', holder.path, { insert: from }, { field: array }), { className: 'link', ariaLabel: `Insert before ${label}` });
    const remove = smallButton('×', `Remove ${label}`, () => change('POST', holder.path, { remove: from }, { field: array }));
    return {
        node: make('div', { className: 'field item' }, make('span', {}, `[${from}]`), make('div', {}, insert), remove),
        update: () => (insert.disabled = remove.disabled = !holder.editable()),
    };
}

/** Only the channels that the user has moved are written, as the swatch has just 8 bits of each. @param {Shape} first @param {Holder} holder @returns {ShapeRow} */
function colourRow({ path }, holder) {
    const swatch = make('input', { type: 'color', ariaLabel: `${shortName(holder.type)}.${path}` });
    const text = make('code', { className: 'quiet' });
    let shown = '';
    swatch.onchange = () => {
        const channels = [...'rgb'].map((name, i) => [name, swatch.value.slice(1 + 2 * i, 3 + 2 * i), shown.slice(1 + 2 * i, 3 + 2 * i)]);
        const moved = channels.filter(([, to, was]) => to !== was).map(([name, to]) => [name, parseInt(to, 16) / 255]);
        change('PUT', holder.path, Object.fromEntries(moved), { field: path });
    };

    /** @param {Shape} shape @param {Field[]} fields */
    function update({ at }, fields) {
        const digits = fields.slice(at, at + 3).map(({ value }) =>
            Math.round(255 * Math.min(Math.max(Number(value) || 0, 0), 1)).toString(16).padStart(2, '0'));
        if (shown !== `#${digits.join('')}`) swatch.value = shown = `#${digits.join('')}`;
        setText(text, shown);
        swatch.disabled = !holder.editable();
    }
    return { node: make('div', { className: 'field shape' }, make('span', {}, path), make('div', {}, swatch, text)), update };
}

/** @param {Shape} shape @returns {(Node | string)[]} */
function wordsFor({ kind, type = '', count: members, owner, previous, next }) {
    if (kind === 'injected') return [`an injected ${shortName(type)}`, ...(owner ? [', of ', link(owner)] : [])];
    if (!members) return ['in no list'];
    return [`one of ${count(members)} in the list of `, owner ? link(owner) : 'the world',
        ...(previous ? [', after ', link(previous)] : []), ...(next ? [', before ', link(next)] : [])];
}

/** A field that the world looks after. @param {Shape} first @returns {ShapeRow} */
function managedRow({ path }) {
    const words = make('p', { className: 'quiet' });
    let shown = '';

    /** @param {Shape} shape */
    function update(shape) {
        if (shown !== JSON.stringify(shape)) words.replaceChildren(...wordsFor(shape));
        shown = JSON.stringify(shape);
    }
    return { node: make('div', { className: 'field' }, make('span', {}, path), words), update };
}

/** @param {Shape} shape @param {Holder} holder */
export const shapeRow = (shape, holder) => ({ array: arrayRow, item: itemRow, colour: colourRow }[shape.kind] ?? managedRow)(shape, holder);
