import { cellText, fromBase64 } from "../../base/decoder.js";
import { cellsIn, overlap } from "../../base/geometry.js";
import { counted } from "../../base/text.js";
import { pictureOf, type Rgba } from "../../canvas/picture.js";
import { rectOf } from "../../server/messages.js";
import type { Session } from "../../session/session.js";
import { metricOf } from "../../session/settings.js";
import { type Answer, endMarker, type Marker, type Mode } from "../mode.js";

const FOG: Rgba = [18, 22, 31, 170];
const FOG_COLOUR = `rgb(${FOG.slice(0, 3).join(" ")} / ${FOG[3] / 255})`;

/** The field of view from the start. Fog covers the rest. */
export class ViewMode implements Mode {
  constructor(private readonly session: Session) {}

  get markers(): Marker[] {
    return [endMarker(this.session, "start")];
  }

  async ask(): Promise<Answer> {
    const { map, settings } = this.session;
    const { start: eye, radius } = settings;
    const { reply } = await this.session.ask("view", { eye, radius, metric: metricOf(settings) });
    if (!reply.seen) return { headline: "No view: the eye is off the map.", tone: "bad" };

    const box = rectOf(reply);
    const bits = fromBase64(reply.seen);
    let [index, seen] = [0, 0];
    const picture = pictureOf(box, (colour) => {
      for (const cell of cellsIn(box)) {
        if ((bits[index >> 3] ?? 0) & (1 << (index++ & 7))) seen++;
        else colour(cell, FOG);
      }
    });
    const [right, bottom] = [box.x + box.width, box.y + box.height];
    const beyond = [
      { ...map, height: box.y },
      { ...map, y: bottom },
      { ...box, x: 0, width: box.x },
      { ...box, x: right, width: map.width },
    ].flatMap((rect) => overlap(rect, map) ?? []);
    return {
      headline: `${counted(seen, "cell")} seen from ${cellText(eye)}, within ${radius}`,
      tone: "good",
      draw: (pen) => {
        pen.picture(picture);
        for (const rect of beyond) pen.fill(rect, FOG_COLOUR);
      },
    };
  }
}
