// Making and updating elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
    const element = document.createElement(tag);
    Object.assign(element, properties);
    element.append(...children);
    return element;
}

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id
 * @param {new () => T} [kind]
 */
export function find(id, kind) {
    const element = document.getElementById(id);
    if (!(element instanceof (kind ?? HTMLElement))) throw new Error(`the page has no #${id}`);
    return /** @type {T} */ (element);
}

/** Leaves text that is the same alone, so that it can be selected. @param {Node} node @param {string} text */
export function setText(node, text) {
    if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {string} text
 * @param {() => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export const button = (text, onclick, properties = {}) => make('button', { type: 'button', onclick, ...properties }, text);

/** A button that shows only a sign. @param {string} sign @param {string} label @param {() => unknown} onclick */
export const smallButton = (sign, label, onclick) => button(sign, onclick, { className: 'small', ariaLabel: label, title: label });

/**
 * @template T
 * @typedef {{node: Element, update?: (item: T) => void}} Row
 */

/** The keyboard would lose its place if that were in the row, so it goes to what holds the row. @param {Element} node */
function removeRow(node) {
    const holder = node.contains(document.activeElement) ? node.parentElement : null;
    node.remove();
    if (!holder) return;
    holder.tabIndex = -1;
    holder.focus({ preventScroll: true });
}

/**
 * Keeps an element's children in step with a list. A row lasts as long as its key does, so focus,
 * clicks and typing survive each refresh.
 * @template T
 * @param {Element} parent
 * @param {(item: T, index: number) => string | number} keyOf
 * @param {(item: T) => Row<T>} makeRow
 * @returns {(items: T[]) => void}
 */
export function rows(parent, keyOf, makeRow) {
    /** @type {Map<string | number, Row<T>>} */
    let known = new Map();
    return (items) => {
        const wanted = new Map();
        items.forEach((item, index) => {
            const key = keyOf(item, index);
            const row = known.get(key) ?? makeRow(item);
            row.update?.(item);
            wanted.set(key, row);
        });
        for (const [key, row] of known) if (!wanted.has(key)) removeRow(row.node);
        let place = parent.firstElementChild;
        for (const { node } of wanted.values()) {
            if (node === place) place = node.nextElementSibling;
            else parent.insertBefore(node, place);
        }
        known = wanted;
    };
}

/**
 * @param {HTMLSelectElement} select
 * @returns {(options: [value: string, text: string][]) => void}
 */
export function options(select) {
    return rows(select, ([value]) => value, ([value, text]) => ({ node: new Option(text, value) }));
}

/** @param {string} name @returns {[string, string]} */
export const plainOption = (name) => [name, name];

/**
 * A filled chart of values from 0 to 1, which stretches to its box.
 * @param {'line' | 'bars'} style
 * @param {number} length how many values fill it. Fewer go at the right
 */
export function chart(style, length) {
    const node = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
    const path = node.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path'));
    node.setAttribute('viewBox', `0 0 ${style === 'line' ? length - 1 : length} 1`);
    node.setAttribute('preserveAspectRatio', 'none');
    node.classList.add('chart', style);

    /** @param {number[]} values */
    function draw(values) {
        const left = length - values.length;
        const marks = values.map((y, i) =>
            style === 'line' ? `L${left + i} ${1 - y}` : `M${left + i} 1v${-y}h.8V1z`);
        path.setAttribute('d', style === 'line' ? `M${left} 1.1${marks.join('')}V1.1` : marks.join(''));
    }
    return { node, draw };
}
