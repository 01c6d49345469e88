// What the views share: the world's time, links to entities, and the way to make a change.
import { Refusal, refreshAll, request } from './api.js';
import { find, make, setText } from './dom.js';
import { entityName, sentence } from './format.js';

/**
 * @import {Parameters} from './api.js'
 * @typedef {{id: string, name: string | null}} Reference
 * @typedef {{name: string, now: number, scale: number, paused: boolean}} Clock
 * @typedef {{step: number, oldest: number, present: number, kept: number, now: number,
 *            slept: number, paused: boolean, speed: number, paced: boolean, entities: number,
 *            frame: boolean, locked: string | null, read_only: boolean, clocks: Clock[],
 *            undo: {what: string, drops: number, local?: boolean} | null,
 *            until: {text: string, matched: number | null} | null}} Time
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

/** How long an idle loop has slept since its last step. */
export const slept = () => state.time?.slept ?? 0;

/** @param {boolean} [local] whether the thing to edit is */
export const mayEdit = (local = false) =>
    state.time !== null && !state.time.read_only && (local || (!state.time.locked && !inThePast()));

/**
 * A period for `poll`, which is longer while nothing moves.
 * @param {number} milliseconds
 */
export const whileRunning = (milliseconds) => () =>
    state.time && !state.time.paused && !document.hidden ? milliseconds : 1000;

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
    error instanceof Refusal ? sentence(error.message) : 'The program does not answer.';

let noticeTimer = 0;

/** @param {string} message @param {'fault' | 'news'} [kind] */
export function notify(message, kind = 'fault') {
    const notice = find('notice');
    setText(notice, message);
    notice.dataset.kind = kind;
    notice.hidden = false;
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => (notice.hidden = true), 6000);
}

/**
 * Makes a change, and shows why if it is refused.
 * @param {string} method @param {string} path @param {unknown} [value] @param {Parameters} [parameters]
 * @returns {Promise<any>} the reply, or undefined
 */
export async function change(method, path, value, parameters = {}) {
    try {
        return await (await request(method, path, parameters, value)).json();
    } catch (error) {
        notify(reasonOf(error));
    } finally {
        refreshAll();
    }
}
