// The controls of time, and the line that says what they are doing.

import { byId, element, onClick, setOutput, setText, type Tone } from "../base/dom.js";
import { isRecording, type Match } from "./matches.js";
import { FIELDS, type Spectator, SPEEDS } from "./spectator.js";

const SECONDS_BY_KEY: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

/** Returns a function that brings the controls up to date. */
export function bindTransport(spectator: Spectator): () => void {
  const play = onClick("play-match", () => spectator.playOrPause());
  const live = onClick("live", () => spectator.goLive());

  const pace = byId("pace", "select");
  pace.append(...SPEEDS.map((speed) => element("option", { value: String(speed) }, `${speed}×`)));
  pace.oninput = () => (spectator.choices.speed = Number(pace.value));

  const scrubber = byId("scrubber", "input");
  scrubber.oninput = () => spectator.seek(scrubber.valueAsNumber);
  // The slider's own step is one tick, which is too little to see.
  scrubber.onkeydown = (event) => {
    const seconds = SECONDS_BY_KEY[event.key];
    if (!seconds || !spectator.source) return;
    event.preventDefault();
    const { time, match } = spectator.source;
    spectator.seek(time + seconds * match.ticksPerSecond);
  };

  const tick = byId("tick", "input");
  tick.oninput = () => {
    const time = FIELDS.time.read(tick.value);
    if (typeof time === "number") spectator.seek(time);
  };
  // Not at each key, since the first digits of a time may lie outside the match.
  tick.onchange = () => (tick.value = String(spectator.source?.time ?? ""));

  return () => {
    const { source, choices, isLive, isPlaying } = spectator;
    setOutput("status", ...statusOf(spectator));
    byId("transport", "fieldset").disabled = tick.disabled = !source;
    setOutput("event-count", source?.match.events.toLocaleString("en") ?? "–");
    if (!source) return;
    const { match, time } = source;
    const end = isLive ? time : Math.max(time, match.lastTime);
    setText(play, isPlaying ? "Pause" : "Play");
    const onAir = isRecording(match) && !source.stalled && !source.trouble;
    assign(live, { ariaPressed: String(isLive), className: onAir ? "recording" : "" });
    assign(pace, { disabled: isLive, value: String(isLive ? 1 : choices.speed) });
    assign(scrubber, {
      min: String(Math.min(time, match.firstTime)),
      max: String(end),
      value: String(time),
      ariaValueText: clockText(match, time),
    });
    setOutput("clock", `${clockText(match, time)} / ${clockText(match, end)}`);
    if (document.activeElement !== tick) assign(tick, { value: String(time) });
  };
}

/** Leaves alone what is already so, or the page would be laid out in every frame. */
function assign<Control extends HTMLElement>(control: Control, properties: Partial<Control>): void {
  for (const name in properties) {
    if (control[name] !== properties[name]) Object.assign(control, { [name]: properties[name] });
  }
}

function statusOf(spectator: Spectator): [string, Tone] {
  const { source, choices, listed, loading, isLive, isPlaying } = spectator;
  if (!listed) return ["Loading…", "plain"];
  if (!source && choices.match) return [`Waiting for a match called “${choices.match}”`, "plain"];
  if (!source) return ["Waiting for a match to be recorded", "plain"];
  if (source.trouble) return [`Trying again: ${source.trouble}`, "bad"];
  if (source.stalled) return ["The recorder is not answering", "bad"];
  if (loading) return ["Loading…", "plain"];
  if (!isLive) return [isPlaying ? "Playing" : "Paused", "plain"];
  return isRecording(source.match) ? ["Live", "good"] : ["Live, with nothing new", "plain"];
}

/** From the match's beginning, such as 12:05.3. */
function clockText({ firstTime, ticksPerSecond }: Match, time: number): string {
  const tenths = Math.floor((Math.max(0, time - firstTime) * 10) / ticksPerSecond);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
