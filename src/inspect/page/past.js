// A field over the history, and going to the step at which something happened.
import { Refusal, get, poll, refreshAll, request } from './api.js';
import { find, setText } from './dom.js';
import { brief, count, shortName } from './format.js';
import { inThePast, reasonOf, state, whileRunning } from './state.js';
import { scrubTo } from './transport.js';
import { navigate, onNavigate, view } from './view.js';

/**
 * @typedef {{steps: number[], values: (number | null)[], present: number, every: number}} Series Each value holds until the next.
 * @typedef {{step: number, since: number, systems: (string | null)[] | null, reproduced: boolean}} Finding
 */

const plot = find('plot');
const verdict = find('verdict');
const [line, cursor] = plot.querySelectorAll('path');

/** The steps at the plot's two ends. */
let span = [0, 0];

/** The step that the last search for a change has led to. @type {number | null} */
let found = null;

/** @param {number} step */
const across = (step) => (1000 * (step - span[0])) / (span[1] - span[0] || 1);

/** @param {Series} series */
function draw({ steps, values, present, every }) {
    const numbers = values.filter((value) => value !== null);
    const low = numbers.reduce((a, b) => Math.min(a, b), Infinity);
    const high = numbers.reduce((a, b) => Math.max(a, b), -Infinity);
    span = [steps[0], present];
    const marks = values.map((value, i) => {
        const x = across(steps[i]).toFixed(1);
        if (!numbers.length) return i ? `M${x} 20V80` : ''; // what is no number gets a tick for each change
        if (value === null) return '';
        const y = high > low ? (95 - (90 * (value - low)) / (high - low)).toFixed(1) : '50';
        return `${i && values[i - 1] !== null ? 'V' : `M${x} `}${y}H${across(steps[i + 1] ?? present).toFixed(1)}`;
    });
    line.setAttribute('d', marks.join(''));
    cursor.setAttribute('d', inThePast() ? `M${across(state.time?.step ?? 0)} 0V100` : '');
    const range = high > low ? `${brief(low)} to ${brief(high)}` : numbers.length ? `always ${brief(low)}` : `${count(steps.length - 1)} changes`;
    setText(find('plot-range'), `${range}, in steps ${count(span[0])}–${count(present)}${every > 1 ? `; only one moment in ${count(every)} is read` : ''}`);
}

/** @param {string} what such as "Changed" @param {Finding} finding */
function explain(what, { step, since, systems, reproduced }) {
    const when = step - since > 1 ? `in steps ${count(since + 1)}–${count(step)}` : `in step ${count(step)}`;
    if (!systems) return `${what} ${when}. The history has skipped those, and they are too many to replay, so the cause is not known.`;
    const names = [...new Set(systems)].map((name) => (name === null ? 'a timer, an action or an observer' : `the system “${name}”`));
    if (!names.length) return `${what} ${when}. A replay does not do that, so it came from outside the step: the program's own code, input, or an edit.`;
    return `${what} ${when}, by ${names.join(' and then ')}.${reproduced ? '' : ' The replay ends otherwise, so input, an edit or the program’s own code had a part.'}`;
}

/** @param {string} what @param {string} path @param {string} field @param {object} wish */
async function goTo(what, path, field, wish) {
    try {
        /** @type {Finding} */
        const finding = await (await request('POST', `history/${path}`, { field }, wish)).json();
        found = field ? finding.step : null;
        setText(verdict, explain(what, finding));
    } catch (error) {
        setText(verdict, reasonOf(error).replace(/^./, (letter) => letter.toUpperCase()));
    }
    refreshAll();
}

// At the change that was just found, it goes on to the one before.
find('last-change').onclick = () => {
    const step = state.time?.step ?? 0;
    const limit = state.time?.paused ? { up_to: found === step ? step - 1 : step } : {};
    goTo('Changed', view.plot, view.field, { find: 'change', ...limit });
};
find('born').onclick = () => goTo('Spawned', `entities/${view.entity}`, '', { find: 'birth' });
find('died').onclick = () => goTo('Destroyed', `entities/${view.entity}`, '', { find: 'death' });
find('close-plot').onclick = () => navigate({ plot: '', field: '' });

plot.addEventListener('click', ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    scrubTo(Math.round(span[0] + ((clientX - left) / width) * (span[1] - span[0])));
});

let subject = '';
onNavigate(() => {
    const [kind, owner, ...rest] = view.plot.split('/');
    const type = decodeURIComponent(kind === 'state' ? [owner, ...rest].join('/') : rest.join('/'));
    find('past').hidden = !view.plot;
    setText(find('plot-name'), `${shortName(type.replace(/^tkw\.(service|state)\//, ''))}.${view.field}${kind === 'entities' ? ` of #${parseInt(owner)}` : ''}`);
    if (subject === `${view.entity} ${view.plot} ${view.field}`) return;
    subject = `${view.entity} ${view.plot} ${view.field}`;
    found = null;
    setText(verdict, '');
});

poll('history/', whileRunning(250), async () => {
    if (!state.time || !view.plot) return;
    try {
        draw(await get(`history/${view.plot}`, { field: view.field }));
    } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        line.setAttribute('d', '');
        setText(find('plot-range'), reasonOf(error));
    }
});
