// How many users and days the plan in the form would take.

import { Latest } from "../../../api.js";
import { fill, h } from "../../../dom.js";
import { counted, say, whole } from "../../language.js";
import { labelled, numberInput } from "../../parts/controls.js";
import { card, faint, figures } from "../../parts/layout.js";
import { reasonOf } from "../../parts/region.js";
import { METRICS } from "./terms.js";

/** A card, whose `update()` reads the form by `read()`. Its inputs are no part of the plan. */
export function sizer(api, read) {
  const latest = new Latest();
  const answer = h("div", { role: "status" });
  const [baseline, deviation, daily] = [30, "", 500].map((value) => numberInput(null, value));
  const [shareLabel, spread] = [
    h("span"),
    labelled(say("Its deviation among users", "사용자 간 표준편차"), deviation),
  ];

  const update = () => {
    const typed = read();
    const { name, isShare } = METRICS[typed.get("metric")];
    fill(shareLabel, say(`${name} today`, `현재 ${name}`), isShare && ", %");
    spread.hidden = isShare;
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
      sequential: Boolean(typed.get("sequential")),
      arms: typed.getAll("arm.name").length,
    };
    latest.run(
      (options) => api.post("sample-size", request, options),
      (size) => fill(answer, estimate(size)),
      (error) => fill(answer, faint(reasonOf(error))),
    );
  };

  const inputs = h(
    "div",
    { class: "grid" },
    labelled(shareLabel, baseline),
    spread,
    labelled(say("New users a day", "하루 신규 사용자"), daily),
  );
  const note = say(
    "For an 80% chance to detect that lift. It changes nothing in the plan.",
    "그만큼의 향상을 80% 확률로 찾는 데 필요한 규모입니다. 계획에는 영향이 없습니다.",
  );
  return Object.assign(
    h(
      "div",
      { class: "split-only" },
      card(say("How long it takes", "필요한 규모"), [inputs, answer], { note }),
    ),
    { update },
  );
}

const estimate = ({ users_per_arm, users, days }) =>
  figures([
    [say("Users in each arm", "실험군별 사용자"), whole(users_per_arm)],
    [say("Users in all", "전체 사용자"), whole(users)],
    days && [say("About", "예상 기간"), counted(days, "day", "#일")],
  ]);
