import { attempt } from "./base/notices.js";
import { getInfo } from "./server/api.js";

// A view takes over the page when its module is loaded, so only one is.
void attempt(async () => {
  const view = (await getInfo()).recorder ? "replay" : "paths";
  for (const part of document.querySelectorAll<HTMLElement>("[data-view]")) {
    if (part.dataset.view === view) part.hidden = false;
    else part.remove();
  }
  await (view === "replay" ? import("./replay/view.js") : import("./tools/workbench.js"));
});
