// Numbers and names, as people read them.

/** @param {number} number */
export const count = (number) => number.toLocaleString('en');

/** @param {number} number @param {string} one @param {string} [many] */
export const countOf = (number, one, many = `${one}s`) =>
    `${count(number)} ${number === 1 ? one : many}`;

/** @param {number} number */
const short = (number) => String(Number(number.toPrecision(3)));

/** @param {number} seconds */
export function duration(seconds) {
    if (seconds <= 0) return '0 s';
    if (seconds < 1e-6) return `${short(seconds * 1e9)} ns`;
    if (seconds < 1e-3) return `${short(seconds * 1e6)} µs`;
    if (seconds < 1) return `${short(seconds * 1e3)} ms`;
    if (seconds < 120) return `${short(seconds)} s`;
    return seconds < 7200 ? `${short(seconds / 60)} min` : `${short(seconds / 3600)} h`;
}

/** @param {number} size */
export function bytes(size) {
    const power = Math.min(Math.floor(Math.log10(size || 1) / 3), 3);
    return `${short(size / 1000 ** power)} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

/** The library's own names, without their prefix. @param {string} name */
export const shortName = (name) => name.replace(/^tkw\./, '');

/** @param {{id: string, name: string | null}} entity */
export const entityName = (entity) => entity.name ?? `#${parseInt(entity.id)}`;

/** Joins the remarks that there are. @param {unknown[]} remarks */
export const notes = (...remarks) => remarks.filter(Boolean).join(' · ');

/** A message of the program's, without the name of the call or the place in the request. @param {string} text */
export const sentence = (text) => text.replace(/^(tkw_\w+(\([^)]*\))?: |[^ ]*\d+:\d+: )+/, '');

/** A number to five figures, and anything else as it is. @param {unknown} value */
export const brief = (value) => (typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(5)) : value);
