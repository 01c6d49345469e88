// The selected entity: its relations, and an editor for each field.
import { Refusal, get, poll, refreshAll, request } from './api.js';
import { find, make, options, rows, setText } from './dom.js';
import { entityName, shortName } from './format.js';
import { showPairs } from './pairs.js';
import { change, inThePast, link, reasonOf, selected, state, whileRunning } from './state.js';

/**
 * @import {Reference} from './state.js'
 * @import {PairList} from './pairs.js'
 * @typedef {{path: string, kind: string, value: unknown, before?: unknown, present?: unknown,
 *            target?: Reference | null, constants?: string[]}} Field
 * @typedef {{name: string, size: number, fields: Field[], partial: boolean, added: boolean,
 *            local?: boolean}} Component
 * @typedef {Reference & {enabled: boolean, local?: boolean, parent: Reference | null,
 *            owner: Reference | null, team: Reference | null, groups: string[],
 *            referrers: Reference[], components: Component[], role: string | null,
 *            path: string | null, pairs: PairList[]}} Entity
 * @typedef {{node: HTMLInputElement | HTMLSelectElement, show: (field: Field) => void}} Editor
 */

const adder = find('add', HTMLSelectElement);
const showAddable = options(adder);

/** @type {Record<string, string>} */
const advice = {
    time: 'seconds, or 250ms, or never',
    angle: 'radians, or 90deg',
    entity: 'a name, an id such as 7v1, or nothing',
    bytes: 'hexadecimal bytes, since it has no field list',
};

/** @param {string} id @param {string} type */
const pathOf = (id, type) => `entities/${id}/${encodeURIComponent(type)}`;

/** @param {Field} field @param {any} value */
function textOf({ kind }, value) {
    if (kind === 'entity' && typeof value !== 'string')
        return value ? `${value.index}v${value.generation}` : '';
    if (kind === 'time' && typeof value === 'number') return `${value}s`;
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** The program reads a number from a string too, and explains what does not fit. @param {Field} field @param {string} text */
function valueOf({ kind }, text) {
    if (kind !== 'entity') return text;
    const id = text.match(/^#?(\d+)v(\d+)$/);
    return id ? { index: Number(id[1]), generation: Number(id[2]) } : text || null;
}

/** @param {(value: unknown) => void} submit @returns {Editor} */
function checkbox(submit) {
    const node = make('input', { type: 'checkbox' });
    node.onchange = () => submit(node.checked);
    return { node, show: ({ value }) => (node.checked = value === true) };
}

/** @param {(value: unknown) => void} submit @returns {Editor} */
function menu(submit) {
    const node = make('select');
    const showConstants = options(node);
    let shown = '';
    node.onchange = () => {
        shown = '';
        submit(/^-?\d+$/.test(node.value) ? Number(node.value) : node.value);
    };

    /** @param {Field} field */
    function show({ constants = [], value }) {
        if (shown === String(value)) return;
        shown = String(value);
        showConstants([...new Set([...constants, shown])].map((name) => [name, name]));
        node.value = shown;
    }
    return { node, show };
}

/**
 * Enter or leaving it submits what was typed, and Escape drops that.
 * @param {Field} first @param {(value: unknown) => void} submit @returns {Editor}
 */
function textBox(first, submit) {
    const node = make('input', { type: 'text', spellcheck: false, autocomplete: 'off' });
    const multiline = first.kind === 'string';
    let typed = false;
    let held = false; // so that a value does not change under the caret
    function commit() {
        const text = multiline ? node.value.replaceAll('↵', '\n') : node.value;
        if (typed) submit(valueOf(first, text));
        typed = held = false;
    }
    node.oninput = () => (typed = held = true);
    node.onfocus = () => {
        held = !state.time?.paused;
        node.select();
    };
    node.onblur = commit;
    node.onkeydown = ({ key }) => {
        if (key === 'Escape') typed = false;
        if (key === 'Escape' || key === 'Enter') node.blur();
    };

    /** @param {Field} field */
    function show(field) {
        const text = textOf(field, field.value).replaceAll('\n', '↵');
        if (!held && node.value !== text) node.value = text;
    }
    return { node, show };
}

/** What it is at another moment: in the past, the present; otherwise the step before. @param {Field} field */
function remarkOn(field) {
    /** @param {unknown} value */
    const brief = (value) =>
        typeof value === 'number' && !Number.isInteger(value)
            ? textOf(field, Number(value.toPrecision(5)))
            : textOf(field, value) || 'none';
    if ('present' in field) return `now ${brief(field.present)}`;
    if ('before' in field && state.time?.paused) return `was ${brief(field.before)}`;
    const turned = field.kind === 'angle' && typeof field.value === 'number';
    return turned ? `${((Number(field.value) * 180) / Math.PI).toFixed(1)}°` : '';
}

/** @param {string} id @param {string} type @param {Field} first @param {boolean} local */
function fieldRow(id, type, first, local) {
    const { path, kind } = first;
    const fault = make('p', { className: 'fault', role: 'alert', hidden: true });
    fault.onclick = () => (fault.hidden = true);

    /** @param {unknown} value */
    async function submit(value) {
        try {
            await request('PUT', pathOf(id, type), { field: path }, value);
            fault.hidden = true;
        } catch (error) {
            setText(fault, reasonOf(error).replace(/^[^ ]*\d+:\d+: /, ''));
            fault.hidden = false;
        }
        refreshAll();
    }
    const editor =
        kind === 'bool' ? checkbox(submit) : kind === 'enum' ? menu(submit) : textBox(first, submit);
    editor.node.ariaLabel = `${shortName(type)}.${path}`;
    editor.node.title = advice[kind] ?? kind;
    const remark = make('span', { className: 'remark' });
    const follow = make('a', { title: 'Go to this entity' }, 'open →');
    const name = make('span', { title: `${path}: ${kind}` }, path || 'bytes');
    const node = make('div', { className: 'field' }, name, editor.node, make('span', {}, follow, remark), fault);

    /** @param {Field} field */
    function update(field) {
        editor.show(field);
        editor.node.disabled = inThePast() && !local;
        node.classList.toggle('changed', 'before' in field);
        node.classList.toggle('differs', 'present' in field);
        setText(remark, remarkOn(field));
        remark.title = remarkOn(field);
        follow.hidden = !field.target;
        if (field.target) follow.href = `#${field.target.id}`;
    }
    return { node, update };
}

/** @param {string} id @param {Component} first */
function componentCard(id, { name, size, local = false }) {
    const remove = make('button', { className: 'remove', ariaLabel: `Remove ${name}`, title: 'Remove' }, '×');
    remove.onclick = () => change('DELETE', pathOf(id, name));
    const note = make('span', { className: 'quiet' });
    const fields = make('div');
    const summary = make('summary', { title: name }, make('h3', {}, shortName(name)), note, remove);
    const node = make('details', { open: !folded.has(name), className: size ? '' : 'tag' }, summary, fields);
    node.ontoggle = () => (node.open ? folded.delete(name) : folded.add(name));
    const showFields = rows(fields, (/** @type {Field} */ f) => f.path, (f) => fieldRow(id, name, f, local));

    /** @param {Component} component */
    function update(component) {
        showFields(component.fields);
        remove.disabled = inThePast() && !local;
        const side = local && (inThePast() ? 'local, so not rewound' : 'local');
        const notes = [side, !size && 'tag', component.added && 'just added', component.partial && 'too large to show whole'];
        setText(note, notes.filter(Boolean).join(' · '));
    }
    return { node, update };
}

/** The components that the user has folded away, on any entity. @type {Set<string>} */
const folded = new Set();

/** @typedef {{id: string, component: Component}} Card */
const showCards = rows(find('components'),
    (/** @type {Card} */ { id, component }) => `${id}/${component.name}`,
    ({ id, component }) => {
        const card = componentCard(id, component);
        return { node: card.node, update: (item) => card.update(item.component) };
    });

/** @typedef {[string, (Reference | string)[]]} Relation */
const showRelations = rows(find('relations'), (/** @type {Relation} */ r) => JSON.stringify(r), ([name, items]) => ({
    node: make('p', {}, make('span', { className: 'quiet' }, name),
        ...items.map((item) => (typeof item === 'string' ? make('span', {}, item) : link(item)))),
}));

/** @param {Entity} entity */
function showEntity(entity) {
    setText(find('entity-name'), entityName(entity));
    setText(find('entity-id'), [entity.id, entity.local && 'local', !entity.enabled && 'disabled'].filter(Boolean).join(' · '));
    /** @type {Relation[]} */
    const relations = [
        ['Role', entity.role ? [entity.role] : []],
        ['Path', entity.path && !entity.name ? [entity.path] : []],
        ['Parent', entity.parent ? [entity.parent] : []],
        ['Owner', entity.owner ? [entity.owner] : []],
        ['Team', entity.team ? [entity.team] : []],
        ['Groups', entity.groups],
        ['Linked from', entity.referrers],
    ];
    showRelations(relations.filter(([, items]) => items.length));
    const smallFirst = [...entity.components].sort((a, b) => a.size - b.size);
    showCards(smallFirst.map((component) => ({ id: entity.id, component })));
    showPairs(entity.pairs);
    const absent = state.types.filter((type) => !state.relations.has(type) && !entity.components.some((c) => c.name === type));
    showAddable([['', 'Add a component…'], ...absent.map(
        (type) => /** @type {[string, string]} */ ([type, shortName(type)]))]);
    adder.disabled = inThePast() && !entity.local;
    find('entity').hidden = false;
    setText(find('no-entity'), '');
}

/** @param {string} id @param {string} why */
function showNothing(id, why) {
    if (!id || !find('entity-id').textContent?.startsWith(id)) setText(find('entity-name'), 'Entity');
    setText(find('entity-id'), id);
    find('entity').hidden = true;
    setText(find('no-entity'), why);
}

adder.onchange = () => {
    change('PUT', pathOf(selected(), adder.value), {});
    adder.value = '';
};

poll('entities/', whileRunning(125), async () => {
    const id = selected();
    if (!id) return showNothing('', 'Choose an entity to see and edit its fields.');
    if (!state.time) return;
    try {
        showEntity(await get(`entities/${id}`));
    } catch (error) {
        if (!(error instanceof Refusal) || error.status >= 500) throw error;
        showNothing(id, 'It is not alive at this step. Scrub to one when it was.');
    }
});
