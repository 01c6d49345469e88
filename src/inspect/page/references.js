// Entities as a user types them.
import { get, getIfThere } from './api.js';

/** @import {Reference} from './state.js' */

/** @param {Reference | null | undefined} entity */
export const referenceText = (entity) => (entity ? (entity.name ?? `#${entity.id}`) : '');

/**
 * The id of the entity with this name, path or id, or null for none. It throws if there is no such entity.
 * @param {string} typed
 * @returns {Promise<string | null>}
 */
export async function idMeant(typed) {
    const text = typed.trim();
    if (!text) return null;
    const exact = await getIfThere('find', { text: typed });
    if (exact) return exact.id;
    return /^(null|none)$/i.test(text) ? null : (await get('find', { text })).id;
}

/** The same, as a field's value. @param {string} typed */
export async function handleMeant(typed) {
    const [index, generation] = (await idMeant(typed))?.split('v').map(Number) ?? [];
    return index ? { index, generation } : null;
}
