// Pausing, stepping, the speed, the history's slider, branching and undoing.
import { refreshAll, request } from './api.js';
import { ask } from './dialog.js';
import { find, options, setText } from './dom.js';
import { count, countOf } from './format.js';
import { inThePast, mayEdit, notify, reasonOf, state } from './state.js';

/** @import {Time} from './state.js' */

const slider = find('history', HTMLInputElement);
const speed = find('speed', HTMLSelectElement);
const undo = find('undo', HTMLButtonElement);
const showSpeeds = options(speed);
const speeds = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10];

/** The step that the slider has been moved to, until the world is there. @type {number | null} */
let goal = null;
let dragging = false;

/** Counts the orders that have begun or ended, so that an answer older than one can be ignored. */
export let orders = 0;

/** @param {string} mode @param {string} words @param {string} [more] */
export function showStatus(mode, words, more = '') {
    document.body.dataset.mode = mode;
    setText(find('status'), words);
    find('status').title = more;
}

/** @param {Time} time */
function showHistory(time) {
    const span = time.present - time.oldest;
    const behind = time.present - time.step;
    slider.min = String(span ? time.oldest : time.present - 1);
    slider.max = String(time.present);
    slider.disabled = !span || Boolean(time.locked);
    if (goal === null && !dragging) slider.value = String(time.step);
    find('back', HTMLButtonElement).disabled = slider.disabled || time.step === time.oldest;
    for (const id of ['present', 'branch']) find(id, HTMLButtonElement).disabled = !behind;
    const lack = time.kept ? 'no history yet' : 'no history is kept';
    setText(find('oldest'), span ? `${countOf(span, 'step')} ago` : lack);
    const main = time.clocks.find(({ name }) => name === 'main');
    const now = time.now + (main && !main.paused ? time.slept * main.scale : 0);
    const moment = `Step ${count(time.step)} · ${now.toFixed(2)} s`;
    setText(find('moment'), behind ? `${moment} · ${count(behind)} back` : moment);
}

/** @param {Time} time @param {Time | null} before */
function showPace(time, before) {
    find('play').ariaLabel = time.paused ? 'Resume' : 'Pause';
    for (const id of ['play', 'step']) find(id, HTMLButtonElement).disabled = Boolean(time.locked);
    speed.disabled = Boolean(time.locked) || !time.paced;
    showSpeeds(time.paced ? [...new Set([...speeds, time.speed])].sort((a, b) => a - b).map((s) => [`${s}`, `${s}×`]) : [['', 'flat out']]);
    if (time.paced && (before?.speed !== time.speed || !before.paced)) speed.value = String(time.speed);
}

/** @param {Time} time */
export function showTime(time) {
    const before = state.time;
    state.time = time;
    if (time.read_only) showStatus('paused', 'Read-only');
    else if (time.locked) showStatus('running', 'In a session', 'What is shared cannot be paused or changed, as that would desync the peers.');
    else if (inThePast()) showStatus('past', 'In the past');
    else showStatus(time.paused ? 'paused' : 'running', time.paused ? 'Paused' : 'Running');
    showPace(time, before);
    showHistory(time);
    undo.disabled = !time.undo || !mayEdit(time.undo.local);
    undo.title = time.undo ? `Undo: ${time.undo.what} (Ctrl+Z)` : 'Nothing to undo';
    const matched = time.until?.matched ?? null;
    if (before && matched !== null && before.until?.matched !== matched) notify(`Paused: ${time.until?.text} matched in step ${count(matched)}.`, 'news');
    if (before?.paused !== time.paused || (time.paused && before.step !== time.step)) refreshAll();
}

/** @param {object} wish @param {string} [path] */
export async function order(wish, path = 'time') {
    orders++;
    try {
        showTime(await (await request('POST', path, {}, wish)).json());
        return true;
    } catch (error) {
        notify(reasonOf(error));
        return false;
    } finally {
        orders++;
        refreshAll();
    }
}

/** Only the latest wish is sent, so a fast drag does not queue up. @param {number} step */
export async function scrubTo(step) {
    const busy = goal !== null;
    goal = step;
    if (busy) return;
    if (!state.time?.paused) await order({ paused: true }); // or the history moves on meanwhile
    for (let reached = NaN; reached !== goal && state.time; ) {
        reached = goal;
        await order({ at: Math.min(Math.max(goal, state.time.oldest), state.time.present) });
    }
    goal = null;
}

const stepsAhead = () => countOf((state.time?.present ?? 0) - (state.time?.step ?? 0), 'step');

function play() {
    if (!inThePast()) return order({ paused: !state.time?.paused });
    ask('Resume from where?', [`This moment is ${stepsAhead()} before the present. Going on from here drops those.`], {
        'From the present': () => order({ paused: false }),
        'From here': () => order({ branch: true, paused: false }),
    });
}

function undoLast() {
    const edit = state.time?.undo;
    if (!edit) return;
    const carryOut = async () => (await order({ rewind: edit.drops > 0 }, 'undo')) && notify(`Undone: ${edit.what}.`, 'news');
    if (!edit.drops) return carryOut();
    const more = state.time?.paused ? '' : ' or more';
    ask(`Undo: ${edit.what}?`, [`That takes the whole world back to before it, and drops the ${countOf(edit.drops, 'step')}${more} since.`], { 'Go back': carryOut });
}

slider.addEventListener('input', () => scrubTo(slider.valueAsNumber));
slider.addEventListener('pointerdown', () => (dragging = true));
for (const name of ['pointerup', 'pointercancel']) addEventListener(name, () => (dragging = false));

// A history may skip steps, so the arrow keys go by its moments, as the buttons do.
slider.addEventListener('keydown', (event) => {
    const button = { ArrowLeft: 'back', ArrowRight: inThePast() ? 'step' : '' }[event.key];
    if (!button) return;
    event.preventDefault();
    find(button).click();
});

speed.onchange = () => order({ speed: Number(speed.value) });
undo.onclick = undoLast;
find('play').onclick = play;
find('step').onclick = () => order({ steps: 1 });
find('back').onclick = () => scrubTo((goal ?? state.time?.step ?? 1) - 1);
find('present').onclick = () => scrubTo(Infinity);
find('branch').onclick = () => ask('Branch here?', [`This moment becomes the present, and the ${stepsAhead()} after it are dropped. Undo brings them back.`],
    { Branch: () => order({ branch: true }) });
