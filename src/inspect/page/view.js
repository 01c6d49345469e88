// What is being looked at. It is kept in the address, so a reload, a bookmark and Back all return to it.
import { refreshAll } from './api.js';

const defaults = {
    /** The id of the selected one. */
    entity: '',
    tab: 'timeline',
    /** The tree's search by name, its filter, its first root, its open branches and its scroll. */
    find: '', filter: '', from: '', open: '', scroll: '',
    /** The search in the query language, and its first row. */
    query: '', row: '',
    /** The part that the State tab shows. */
    part: '',
    /** The path of the value that is plotted, and its field. */
    plot: '', field: '',
    /** The timeline's span, and whether it is only for the selected entity. */
    within: '10', only: '',
};

/** @typedef {keyof typeof defaults} Key */

export const view = { ...defaults };

/** @type {((bare: boolean) => void)[]} */
const listeners = [];

function write() {
    const keys = /** @type {Key[]} */ (Object.keys(view));
    const kept = keys.filter((key) => key === 'tab' || (key !== 'entity' && view[key] !== defaults[key]));
    history.replaceState(null, '', `#${view.entity}&${new URLSearchParams(kept.map((key) => [key, view[key]]))}`);
}

/** A link such as "#7v1" is bare: it names an entity, and leaves the rest as it is. @param {string} hash */
function read(hash) {
    const [, entity = '', rest] = hash.match(/^#(\d+v\d+)?(&.*)?/) ?? [];
    const given = new URLSearchParams(rest);
    if (rest) for (const key of /** @type {Key[]} */ (Object.keys(view))) view[key] = given.get(key) ?? defaults[key];
    view.entity = entity;
    write();
    return !rest;
}

let bare = read(location.hash);

/** @param {Partial<typeof defaults>} changes */
export function setView(changes) {
    Object.assign(view, changes);
    write();
}

/**
 * Calls `listener` now, and whenever something other than `setView` changes the view.
 * @param {(bare: boolean) => void} listener
 */
export function onNavigate(listener) {
    listeners.push(listener);
    listener(bare);
}

/** Changes the view, and has all of the page follow. @param {Partial<typeof defaults>} changes */
export function navigate(changes) {
    setView(changes);
    for (const listener of listeners) listener('entity' in changes);
    refreshAll();
}

/** Selects an entity, in a way that Back undoes. @param {string} id */
export const select = (id) => location.assign(`#${id}`);

// The address may have been written again by the time that the event comes.
addEventListener('hashchange', ({ newURL }) => {
    bare = read(new URL(newURL).hash);
    for (const listener of listeners) listener(bare);
    refreshAll();
});
