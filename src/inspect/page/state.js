// What the views share: the world's time, the selected entity, and the notice.
import { Refusal, refreshAll, request } from './api.js';
import { find, make, setText } from './dom.js';
import { entityName } from './format.js';

/**
 * @typedef {{id: string, name: string | null}} Reference
 * @typedef {{name: string, now: number, scale: number, paused: boolean}} Clock
 * @typedef {{step: number, oldest: number, present: number, kept: number, now: number,
 *            slept: number, paused: boolean, speed: number, entities: number, frame: boolean,
 *            clocks: Clock[]}} Time
 */

export const state = {
    /** Null while the program does not answer. @type {Time | null} */
    time: null,
    /** The names of the components and tags. @type {string[]} */
    types: [],
    /** Those of them that are relations. @type {Set<string>} */
    relations: new Set(),
};

export const inThePast = () => state.time !== null && state.time.step < state.time.present;

/**
 * A period for `poll`, which is longer while nothing moves.
 * @param {number} milliseconds
 */
export const whileRunning = (milliseconds) => () =>
    state.time && !state.time.paused && !document.hidden ? milliseconds : 1000;

/** It is in the address, so the browser's Back follows references backwards. */
export const selected = () => location.hash.match(/^#(\d+v\d+)$/)?.[1] ?? '';

/** @param {Reference} entity */
export const link = (entity) =>
    make('a', { href: `#${entity.id}`, title: entity.id }, entityName(entity));

/** A place for a link that may change. */
export function linkSlot() {
    const node = make('span');
    let shown = '';
    /** @param {Reference | null} entity @param {string} [otherwise] */
    function show(entity, otherwise = '') {
        const key = JSON.stringify(entity ?? otherwise);
        if (key !== shown) node.replaceChildren(entity ? link(entity) : otherwise);
        shown = key;
    }
    return { node, show };
}

/** @param {unknown} error */
export const reasonOf = (error) =>
    error instanceof Refusal ? error.message : 'The program does not answer.';

let noticeTimer = 0;

/** @param {string} message */
export function notify(message) {
    const notice = find('notice');
    setText(notice, message);
    notice.hidden = false;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.hidden = true), 6000);
}

/**
 * Makes a change, and shows why if it is refused.
 * @param {string} method @param {string} path @param {unknown} [value]
 */
export async function change(method, path, value) {
    try {
        await request(method, path, {}, value);
    } catch (error) {
        notify(reasonOf(error));
    }
    refreshAll();
}
