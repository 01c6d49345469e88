// The state outside the entities: services, systems' states, and every other part.
import { get, getIfThere, poll } from './api.js';
import { cardList } from './card.js';
import { find, make, setText } from './dom.js';
import { bytes, count, notes, shortName } from './format.js';
import { arrayPages } from './shapes.js';
import { state, whileRunning } from './state.js';
import { navigate, view } from './view.js';

/**
 * @import {Value} from './card.js'
 * @typedef {{name: string, type: string | null, size: number, local?: boolean}} Part
 * @typedef {{size: number, bytes: string, before?: string}} Excerpt
 */

const bytesInPage = 512;
const choice = find('part', HTMLSelectElement);
const showCards = cardList(find('part-card'));
let offset = 0;
let offered = '';

/** The headings, each with the beginning of its parts' names. The first that fits counts. */
const kinds = [['Network session', 'tkw.resource/tkw.Session'], ['Services', 'tkw.service/'], ['States of systems', 'tkw.state/'],
    ['Resources', 'tkw.resource/'], ["The library's own", 'tkw.'], ['Parts', '']];
const displayOrder = [0, 1, 2, 5, 3, 4];

/** @param {Part} part */
const kindOf = ({ name }) => kinds.findIndex(([, start]) => name.startsWith(start));

/** @param {Part} part */
const optionFor = (part) => new Option(
    notes(shortName(part.name.replace(/^tkw\.(service|state|resource)\//, '')), part.local && 'local'), part.name);

/** Returns them in the order shown. A resource with no fields has nothing to show. @param {Part[]} all */
function offer(all) {
    const parts = all.filter(({ type, size }) => type || size).sort((a, b) => a.name.localeCompare(b.name));
    const groups = displayOrder.map((kind) => parts.filter((part) => kindOf(part) === kind));
    if (offered !== JSON.stringify(parts))
        choice.replaceChildren(...groups.flatMap((group, i) =>
            group.length ? [make('optgroup', { label: kinds[displayOrder[i]][0] }, ...group.map(optionFor))] : []));
    offered = JSON.stringify(parts);
    return groups.flat();
}

/** Eight bytes to a line, with the whole number that they make, as that is what parts mostly write. @param {Excerpt} excerpt */
function showBytes({ size, bytes: digits, before }) {
    const lines = (digits.match(/.{1,16}/g) ?? []).map((word, i) => {
        const pairs = word.match(/../g) ?? [];
        const number = BigInt.asIntN(64, BigInt(`0x${[...pairs].reverse().join('')}`));
        const changed = before !== undefined && before.slice(16 * i, 16 * i + 16) !== word;
        return `${String(offset + 8 * i).padStart(6)}  ${pairs.join(' ').padEnd(23)} ${changed ? '*' : ' '} ${number}`;
    });
    setText(find('part-bytes'), lines.join('\n'));
    setText(find('part-note'), notes(`${bytes(size)} with no field list, as a save holds them`,
        digits.length / 2 < size && `showing ${count(digits.length / 2)} from ${count(offset)}`, before !== undefined && '* changed in this step'));
    find('part-pager').hidden = !offset && size <= bytesInPage;
    find('part-previous', HTMLButtonElement).disabled = !offset;
    find('part-next', HTMLButtonElement).disabled = offset + bytesInPage >= size;
}

const refresh = poll('state/', whileRunning(200), async () => {
    if (!state.time || find('state').hidden) return;
    const parts = offer((await get('state')).parts);
    const name = (parts.find((part) => part.name === view.part) ?? parts[0])?.name ?? '';
    if (choice.value !== name) choice.value = name;
    const path = `state/${encodeURIComponent(name)}`;
    /** @type {Value | Excerpt | null} */
    const part = await getIfThere(path, { from: arrayPages(), offset });
    showCards(part && 'fields' in part ? [{ path, value: part }] : []);
    find('part-raw').hidden = !part || 'fields' in part;
    if (part && 'bytes' in part) showBytes(part);
});

/** @param {number} first */
function turnTo(first) {
    offset = first;
    refresh();
}

choice.onchange = () => {
    offset = 0;
    navigate({ part: choice.value });
};
find('part-previous').onclick = () => turnTo(offset - bytesInPage);
find('part-next').onclick = () => turnTo(offset + bytesInPage);
