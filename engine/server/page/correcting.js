// Lets a wrong answer be put right, on a server that allows it.

import { call } from "./server.js";
import { byId, fileName } from "./text.js";

// `askAgain` is called once the question's answer has changed.
export function offerCorrection(result, allowed, askAgain) {
  const change = (request) => request.then(askAgain, (error) => {
    byId("refused").textContent = error.message;
    byId("refused").hidden = false;
  });
  const { question } = result;
  byId("correction").hidden = byId("refused").hidden = true;
  byId("correct").hidden = !allowed;
  byId("withdraw").hidden = !allowed || result.source !== "correction";
  byId("right").value = "";
  byId("ground").replaceChildren(new Option("From the passage that has these words", ""));
  offerGrounds(result.evidence.filter((item) => item.passage).map((item) => ({ ...item, id: item.passage })));
  const files = new Set(result.evidence.map((item) => item.file ?? item.source).filter(Boolean));
  byId("ground").append(...[...files].map((file) => new Option(`From all of ${fileName(file)}`, file)));
  byId("correct").onclick = () => {
    byId("correction").hidden = false;
    byId("right").focus();
  };
  byId("withdraw").onclick = () => change(call(`corrections?${new URLSearchParams({ question })}`, undefined, { method: "DELETE" }));
  byId("correction").onsubmit = (event) => {
    event.preventDefault();
    change(call("corrections", { question, answer: byId("right").value, source: byId("ground").value || null }));
  };
}

export function offerGrounds(passages) {
  for (const { id, document, text } of passages) {
    if ([...byId("ground").options].some((option) => option.value === id)) continue;
    byId("ground").append(new Option(`From ${fileName(document)}: ${shortened(text, 50)}`, id));
  }
}
