// The schedule, with a live chart of each system's time.
import { get, poll, request } from './api.js';
import { chart, find, make, rows, setText } from './dom.js';
import { count, duration, shortName } from './format.js';
import { change, inThePast, notify, reasonOf, state, whileRunning } from './state.js';

/**
 * @typedef {{id: number, name: string, kind: string, stage: number, clock: string, all: string[],
 *            any: string[], none: string[], writes: string[], matches: number, enabled: boolean,
 *            passive: boolean, every_step: boolean, interval: number, wakes: number | null,
 *            nanoseconds: number, local?: boolean}} System
 * @typedef {{name: string, period: number | null, systems: System[]}} Phase
 * @typedef {{steps: number, nanoseconds: number, tracing: boolean, phases: Phase[]}} Schedule
 * @typedef {{phase: Phase, system?: System, stage?: number}} Line
 */

const samplesKept = 80;
const wholeStep = 0;

/** By system: its total when last asked, and its seconds a step. @type {Map<number, {total: number, samples: number[]}>} */
let records = new Map();
let timedSteps = 0;
let tracing = false;

/** @param {Schedule} schedule */
function takeSamples(schedule) {
    const steps = schedule.steps - timedSteps;
    const timed = [{ id: wholeStep, nanoseconds: schedule.nanoseconds }, ...schedule.phases.flatMap((p) => p.systems)];
    timedSteps = schedule.steps;
    records = new Map(timed.map(({ id, nanoseconds }) => {
        const record = records.get(id);
        const samples = record?.samples ?? [];
        if (record && steps > 0) samples.push((nanoseconds - record.total) / steps / 1e9);
        return [id, { total: nanoseconds, samples: samples.slice(-samplesKept) }];
    }));
}

/** @param {number} id @param {Node} label @param {(values: number[]) => void} draw */
function showTime(id, label, draw) {
    const samples = records.get(id)?.samples ?? [];
    const latest = samples.slice(-4);
    const mean = latest.reduce((sum, sample) => sum + sample, 0) / latest.length;
    const top = Math.max(...samples) * 1.1 || 1;
    setText(label, mean ? duration(mean) : '–');
    draw(samples.map((sample) => sample / top));
}

/** @param {System} system */
function whenItRuns(system) {
    if (!system.enabled) return 'switched off';
    if (system.passive) return 'only by hand';
    if (state.time?.clocks.find((clock) => clock.name === system.clock)?.paused)
        return `${system.clock} clock is paused`;
    if (system.every_step) return 'every step';
    if (system.wakes === null) return system.kind === 'reactive' ? 'on changes' : 'asleep';
    return `wakes in ${duration(system.wakes - (state.time?.slept ?? 0))}`;
}

/** @param {System} system */
const queryOf = ({ all, any, none }) =>
    [...all.map(shortName), any.map(shortName).join(' or '), ...none.map((type) => `no ${shortName(type)}`)]
        .filter(Boolean).join(', ');

/** @param {System} first */
function systemRow({ id, name }) {
    const toggle = make('input', { type: 'checkbox', role: 'switch', ariaLabel: name });
    toggle.onchange = () => change('PUT', `systems/${id}`, { enabled: toggle.checked });
    const about = make('span', { className: 'quiet' });
    const title = make('td', { className: 'wide' }, make('strong', {}, name), about);
    const matches = make('td', { className: 'number' });
    const when = make('td', { className: 'when' });
    const time = make('td', { className: 'number time' });
    const { node: line, draw } = chart('line', samplesKept);
    const node = make('tr', {}, make('td', {}, toggle), title, matches, when, time, make('td', {}, line));

    /** @param {Line} item */
    function update({ system, stage }) {
        if (!system) return;
        const query = queryOf(system);
        toggle.checked = system.enabled;
        toggle.disabled = inThePast() && !system.local;
        node.classList.toggle('off', !system.enabled);
        node.classList.toggle('staged', Boolean(stage));
        setText(about, [system.local && 'local', stage ? `stage ${stage}` : system.kind, query].filter(Boolean).join(' · '));
        title.title = `${system.kind} system\n${query}${system.writes.length ? `\nwrites ${system.writes.join(', ')}` : ''}`;
        setText(matches, system.kind === 'update' && !query ? '' : count(system.matches));
        setText(when, whenItRuns(system));
        showTime(id, time, draw);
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
    tracing = schedule.tracing;
    setText(find('trace'), tracing ? 'Stop and save the trace' : 'Record a trace');
    find('trace').classList.toggle('primary', tracing);
});

find('trace').onclick = async () => {
    try {
        if (tracing) {
            const href = URL.createObjectURL(await (await request('GET', 'trace')).blob());
            make('a', { href, download: 'tickwork-trace.json' }).click();
            setTimeout(() => URL.revokeObjectURL(href), 60000);
        }
        await change('PUT', 'trace', { enabled: !tracing });
    } catch (error) {
        notify(reasonOf(error));
    }
};
