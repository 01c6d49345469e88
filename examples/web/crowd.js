// Loads crowd.wasm, steps it sixty times a second, and draws it.

const STEP_MS = 1000 / 60;
const COLOURS = ['#ffb454', '#59c2ff', '#aad94c', '#f07178'];

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector('canvas'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const button = /** @type {HTMLButtonElement} */ (document.querySelector('button'));
const slider = /** @type {HTMLInputElement} */ (document.querySelector('input'));
const status = /** @type {HTMLElement} */ (document.querySelector('#status'));

/** @type {any} The functions that crowd.c exports, and its memory. */
let crowd;
let playing = true;
let owedMs = 0;
let lastFrameMs = 0;

// A view must be made anew for each use, as the memory may have grown since.
const memory = () => new DataView(crowd.memory.buffer);

/** What a world needs of WASI: a clock, and somewhere for its log. @type {WebAssembly.ModuleImports} */
const wasi = {
    /** @param {number} _clock @param {bigint} _precision @param {number} result */
    clock_time_get(_clock, _precision, result) {
        memory().setBigUint64(result, BigInt(Math.round(performance.now() * 1e6)), true);
        return 0;
    },
    /** @param {number} _file @param {number} pieces @param {number} count @param {number} written */
    fd_write(_file, pieces, count, written) {
        const bytes = [];
        for (let at = pieces; at < pieces + 8 * count; at += 8) {
            const start = memory().getUint32(at, true);
            bytes.push(...new Uint8Array(crowd.memory.buffer, start, memory().getUint32(at + 4, true)));
        }
        console.error(new TextDecoder().decode(Uint8Array.from(bytes)));
        memory().setUint32(written, bytes.length, true);
        return 0;
    },
};

/** A page has no files, so any other call answers that its descriptor is bad. */
async function load() {
    const EBADF = 8;
    const response = await fetch('crowd.wasm');
    if (!response.ok) throw new Error(`crowd.wasm: ${response.status} ${response.statusText}`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    for (const { name } of WebAssembly.Module.imports(module)) wasi[name] ??= () => EBADF;
    crowd = (await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi })).exports;
    crowd._initialize();
}

/** @param {number} result a tkw_status */
function check(result) {
    if (result) throw new Error(`a call failed with status ${result}; see the console`);
}

function draw() {
    const address = crowd.dots();
    const dots = new Float32Array(crowd.memory.buffer, address, 3 * crowd.count());
    pen.clearRect(0, 0, canvas.width, canvas.height);
    COLOURS.forEach((colour, place) => {
        pen.fillStyle = colour;
        for (let at = 0; at < dots.length; at += 3)
            if (dots[at + 2] === place) pen.fillRect(dots[at] - 1, dots[at + 1] - 1, 2.5, 2.5);
    });
    slider.min = crowd.earliest();
    slider.max = crowd.latest();
    slider.value = crowd.now();
    const hash = BigInt.asUintN(64, crowd.hash()).toString(16).padStart(16, '0');
    status.textContent = `Step ${crowd.now()}, hash ${hash}`;
}

/** @param {boolean} on */
function play(on) {
    playing = on;
    button.textContent = on ? 'Pause' : 'Play';
}

/** The step is fixed, whatever the screen's rate. A tab that was hidden does not catch up.
 * @param {number} nowMs */
function frame(nowMs) {
    if (playing) {
        owedMs = Math.min(owedMs + nowMs - lastFrameMs, 6 * STEP_MS);
        for (; owedMs >= STEP_MS; owedMs -= STEP_MS) check(crowd.step());
        draw();
    }
    lastFrameMs = nowMs;
    requestAnimationFrame(frame);
}

button.addEventListener('click', () => play(!playing));
slider.addEventListener('pointerdown', () => play(false));
slider.addEventListener('input', () => {
    play(false);
    check(crowd.seek(slider.valueAsNumber));
    draw();
});

try {
    await load();
    check(crowd.start());
    button.disabled = slider.disabled = false;
    requestAnimationFrame(frame);
} catch (error) {
    status.textContent = `The crowd could not start: ${error}`;
}

export {};
