// How many users and days the plan in the form would take.

import { Latest } from "../../../api.js";
import { fill, h } from "../../../dom.js";
import { counted, say, whole } from "../../language.js";
import { labelled, numberInput } from "../../parts/controls.js";
import { card, faint, figures } from "../../parts/layout.js";
import { reasonOf } from "../../parts/region.js";
import { METRICS } from "./terms.js";

const NOTE = say(
  "For an 80% chance to detect that lift. It changes nothing in the plan.",
  "그만큼의 향상을 80% 확률로 찾는 데 필요한 규모입니다. 계획에는 영향이 없습니다.",
);

/** A card, whose `update()` reads the form by `read()`. It starts from the latest analytics. */
export function sizer(api, { totals, series }, read) {
  const latest = new Latest();
  const [answer, baselineName] = [h("div", { role: "status" }), h("span")];
  const [baseline, deviation] = [numberInput(), numberInput()];
  const daily = numberInput(null, Math.round(totals.searchers / series.length) || null);
  const spread = labelled(say("Its deviation among users", "사용자 간 표준편차"), deviation);
  let metric;

  const follow = (chosen) => {
    const { name, isShare } = METRICS[(metric = chosen)];
    const known = totals[metric];
    baseline.value = isShare && known ? (100 * known).toFixed(1) : "";
    fill(baselineName, say(`${name} today`, `현재 ${name}`), isShare && say(", %", " (%)"));
    spread.hidden = isShare;
  };

  const update = () => {
    const typed = read();
    if (typed.get("metric") !== metric) follow(typed.get("metric"));
    const { isShare } = METRICS[metric];
    if (!baseline.value || !(isShare || deviation.value)) {
      latest.cancel();
      return fill(answer, faint(say("Fill these in for an estimate.", "값을 채우면 계산합니다.")));
    }
    const request = {
      baseline: baseline.value / (isShare ? 100 : 1),
      deviation: isShare ? null : Number(deviation.value),
      daily_users: Number(daily.value) || null,
      min_effect: typed.get("min_effect") / 100,
      traffic: typed.get("traffic") / 100,
      sequential: typed.get("stopping") === "sequential",
      arms: typed.getAll("arm.name").length,
    };
    latest.run(
      (options) => api.post("sample-size", request, options),
      (size) => fill(answer, estimate(size)),
      (error) => fill(answer, faint(reasonOf(error))),
    );
  };

  const inputs = [
    labelled(baselineName, baseline),
    spread,
    labelled(say("New users a day", "하루 신규 사용자"), daily),
  ];
  const element = card(
    say("How long it takes", "필요한 규모"),
    [h("div", { class: "grid" }, inputs), answer],
    { note: NOTE },
  );
  element.classList.add("split-only");
  return Object.assign(element, { update });
}

const estimate = ({ users_per_arm, users, days }) =>
  figures([
    [say("Users in each arm", "실험군별 사용자"), whole(users_per_arm)],
    [say("Users in all", "전체 사용자"), whole(users)],
    days && [say("About", "예상 기간"), counted(days, "day", "#일")],
  ]);
