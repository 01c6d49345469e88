// The schedule, with a live chart of each system's time.
import { get, poll } from './api.js';
import { chart, find, make, rows, setText } from './dom.js';
import { download } from './downloads.js';
import { count, duration, notes, shortName } from './format.js';
import { change, mayEdit, slept, state, whileRunning } from './state.js';

/**
 * @typedef {{id: number, name: string, kind: string, stage: number, clock: string, all: string[],
 *            any: string[], none: string[], writes: string[], matches: number, enabled: boolean,
 *            passive: boolean, every_step: boolean, interval: number, wakes: number | null,
 *            nanoseconds: number, peak: number, local?: boolean}} System
 * @typedef {{name: string, period: number | null, systems: System[]}} Phase
 * @typedef {{steps: number, nanoseconds: number, peak: number, tracing: boolean, own_trace: boolean,
 *            phases: Phase[]}} Schedule
 * @typedef {{phase: Phase, system?: System, stage?: number}} Line
 */

const samplesKept = 80;
const wholeStep = 0;

/** By system: its total when last asked, and its seconds a step. @type {Map<number, {total: number, samples: number[]}>} */
let records = new Map();
let timedSteps = 0;
/** Who has begun the trace that is being recorded. @type {'' | 'page' | 'program'} */
let tracer = '';

/** @param {Schedule} schedule */
function takeSamples(schedule) {
    const steps = schedule.steps - timedSteps;
    if (steps < 0) records.clear(); // the program has been restarted
    const timed = [{ id: wholeStep, nanoseconds: schedule.nanoseconds }, ...schedule.phases.flatMap((p) => p.systems)];
    timedSteps = schedule.steps;
    records = new Map(timed.map(({ id, nanoseconds }) => {
        const record = records.get(id);
        const samples = record?.samples ?? [];
        if (record && steps > 0) samples.push((nanoseconds - record.total) / steps / 1e9);
        return [id, { total: nanoseconds, samples: samples.slice(-samplesKept) }];
    }));
}

/** @param {number} id @param {Node} label @param {(values: number[]) => void} draw @param {boolean} [on] */
function showTime(id, label, draw, on = true) {
    const samples = records.get(id)?.samples ?? [];
    const latest = on ? samples.slice(-4) : [];
    const mean = latest.reduce((sum, sample) => sum + sample, 0) / latest.length;
    const top = Math.max(...samples) * 1.1 || 1;
    setText(label, mean ? duration(mean) : '–');
    draw(samples.map((sample) => sample / top));
}

/** @param {number} nanoseconds */
const peakText = (nanoseconds) => (nanoseconds ? duration(nanoseconds / 1e9) : '–');

/** @param {System} system */
function whenItRuns(system) {
    if (!system.enabled) return 'switched off';
    if (system.passive) return 'only by hand';
    const clock = state.time?.clocks.find(({ name }) => name === system.clock);
    if (clock?.paused || clock?.scale === 0) return `${system.clock} clock is paused`;
    if (system.every_step) return 'every step';
    if (system.wakes === null) return system.kind === 'reactive' ? 'on changes' : 'asleep';
    return `wakes in ${duration(system.wakes / (clock?.scale ?? 1) - slept())}`;
}

/** @param {System} system */
const queryOf = ({ all, any, none }) =>
    [...all.map(shortName), any.map(shortName).join(' or '), ...none.map((type) => `no ${shortName(type)}`)]
        .filter(Boolean).join(', ');

/** @param {System} first */
function systemRow({ id, name }) {
    const toggle = make('input', { type: 'checkbox', role: 'switch', ariaLabel: name });
    toggle.onchange = () => change('PUT', `systems/${id}`, { enabled: toggle.checked });
    const about = make('div', { className: 'quiet' });
    const title = make('td', { className: 'system' }, make('strong', {}, name), about);
    const matches = make('td', { className: 'number' });
    const time = make('td', { className: 'number time' });
    const peak = make('td', { className: 'number peak' });
    const { node: line, draw } = chart('line', samplesKept);
    const node = make('tr', {}, make('td', {}, toggle), title, matches, time, peak, make('td', { className: 'spark' }, line));

    /** @param {Line} item */
    function update({ system, stage }) {
        if (!system) return;
        const query = queryOf(system);
        toggle.checked = system.enabled;
        toggle.disabled = !mayEdit(system.local);
        node.classList.toggle('off', !system.enabled);
        node.classList.toggle('staged', Boolean(stage));
        setText(about, notes(system.local && 'local', whenItRuns(system), stage ? `stage ${stage}` : system.kind, query));
        title.title = `${system.kind} system\n${query}${system.writes.length ? `\nwrites ${system.writes.join(', ')}` : ''}`;
        setText(matches, system.kind === 'update' && !query ? '' : count(system.matches));
        setText(peak, peakText(system.enabled ? system.peak : 0));
        showTime(id, time, draw, system.enabled);
    }
    return { node, update };
}

/** @param {Phase} phase */
function phaseRow({ name, period }) {
    const note = make('span', { className: 'quiet' }, period ? `fixed, every ${duration(period)}` : '');
    return { node: make('tr', { className: 'phase' }, make('th', { colSpan: 6 }, name, note)) };
}

const showLines = rows(find('schedule'),
    (/** @type {Line} */ { phase, system }) => system?.id ?? phase.name,
    ({ phase, system }) => (system ? systemRow(system) : phaseRow(phase)));

const traceButton = find('trace');
let busy = false;
const stepChart = chart('line', samplesKept);
find('step-chart').append(stepChart.node);

poll('systems', whileRunning(250), async () => {
    if (!state.time || find('systems').hidden) return;
    /** @type {Schedule} */
    const schedule = await get('systems');
    takeSamples(schedule);
    const stages = [...new Set([0, ...schedule.phases.flatMap((p) => p.systems.map((s) => s.stage))])];
    showLines(schedule.phases.filter((phase) => phase.systems.length).flatMap((phase) => [
        { phase },
        ...phase.systems.map((system) => ({ phase, system, stage: stages.indexOf(system.stage) })),
    ]));
    showTime(wholeStep, find('step-time'), stepChart.draw);
    setText(find('step-peak'), peakText(schedule.peak));
    tracer = schedule.tracing ? (schedule.own_trace ? 'page' : 'program') : '';
    setText(traceButton, { '': 'Record a trace', page: 'Stop and save the trace', program: "Save the program's trace" }[tracer]);
    traceButton.classList.toggle('primary', tracer === 'page');
    traceButton.ariaBusy = String(busy);
});

// A trace that the program has begun is the program's to end.
traceButton.onclick = async () => {
    if (traceButton.ariaBusy === 'true') return;
    const was = tracer;
    busy = true;
    traceButton.ariaBusy = 'true';
    const saved = !was || (await download('trace', 'tickwork-trace.json'));
    if (saved && was !== 'program') await change('PUT', 'trace', { enabled: !was });
    busy = false;
};
