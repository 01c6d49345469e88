// Pausing, stepping, the speed and the history's slider.
import { Refusal, get, poll, refreshAll, request } from './api.js';
import { find, options, setText } from './dom.js';
import { count, countOf } from './format.js';
import { inThePast, notify, reasonOf, state, whileRunning } from './state.js';

/** @import {Time} from './state.js' */

const slider = find('history', HTMLInputElement);
const speed = find('speed', HTMLSelectElement);
const showSpeeds = options(speed);
const speeds = [0.05, 0.1, 0.25, 0.5, 1, 2, 4, 10];

/** The step that the slider has been moved to, until the world is there. @type {number | null} */
let goal = null;
let dragging = false;

/** Counts the orders that have begun or ended, so that an answer older than one is ignored. */
let orders = 0;

/** @param {string} mode @param {string} words */
function showStatus(mode, words) {
    document.body.dataset.mode = mode;
    setText(find('status'), words);
}

/** @param {Time} time */
function showHistory(time) {
    const span = time.present - time.oldest;
    const behind = time.present - time.step;
    slider.min = String(span ? time.oldest : time.present - 1);
    slider.max = String(time.present);
    slider.disabled = !span;
    if (goal === null && !dragging) slider.value = String(time.step);
    find('back', HTMLButtonElement).disabled = time.step === time.oldest;
    for (const id of ['present', 'branch']) find(id, HTMLButtonElement).disabled = !behind;
    const lack = time.kept ? 'no history yet' : 'no history is kept';
    setText(find('oldest'), span ? `${countOf(span, 'step')} ago` : lack);
    setText(find('newest'), 'present');
    const moment = `Step ${count(time.step)} · ${time.now.toFixed(2)} s`;
    setText(find('moment'), behind ? `${moment} · ${count(behind)} back` : moment);
}

/** @param {Time} time */
function show(time) {
    const before = state.time;
    state.time = time;
    if (inThePast()) showStatus('past', 'In the past');
    else if (time.paused) showStatus('paused', 'Paused');
    else showStatus('running', 'Running');
    find('play').ariaLabel = time.paused ? 'Resume' : 'Pause';
    showHistory(time);
    showSpeeds([...new Set([...speeds, time.speed])].sort((a, b) => a - b).map((s) => [`${s}`, `${s}×`]));
    if (before?.speed !== time.speed) speed.value = String(time.speed);
    if (!before) refreshAll();
}

/** @param {object} wish as for POST /api/time */
async function order(wish) {
    orders++;
    try {
        show(await (await request('POST', 'time', {}, wish)).json());
    } catch (error) {
        notify(reasonOf(error));
    }
    orders++;
    refreshAll();
}

/** Only the latest wish is sent, so a fast drag does not queue up. @param {number} step */
async function scrubTo(step) {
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
find('play').onclick = () => order({ paused: !state.time?.paused });
find('step').onclick = () => order({ steps: 1 });
find('back').onclick = () => scrubTo((goal ?? state.time?.step ?? 1) - 1);
find('present').onclick = () => scrubTo(Infinity);
find('branch').onclick = () => order({ branch: true });

addEventListener('keydown', (event) => {
    const target = /** @type {Element} */ (event.target);
    const typing = target.matches('input:not([type=range]), select');
    const pressing = event.key === ' ' && target.matches('button, summary');
    const id = { ' ': 'play', ',': 'back', '.': 'step', '/': 'search' }[event.key];
    if (!id || typing || pressing || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (id === 'search') find(id).focus();
    else find(id).click();
});

poll('time', whileRunning(100), async () => {
    const asked = orders;
    try {
        const time = await get('time');
        if (asked === orders) show(time);
    } catch (error) {
        state.time = null;
        const status = error instanceof Refusal ? error.status : 0;
        showStatus('gone', { 401: 'Restarted: open the new URL', 503: 'Not stepping' }[status] ?? 'Disconnected');
    }
});
