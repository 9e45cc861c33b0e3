// What can be done to an experiment: ramp, stop, ship, and send it simulated traffic.

import { h } from "../../../dom.js";
import { counted, say } from "../../language.js";
import { action, form, labelled, numberInput, select } from "../../parts/controls.js";
import { faint, row } from "../../parts/layout.js";
import { cancel, confirmed, dialog, toast } from "../../parts/overlays.js";
import { isUnfinished, statusOf } from "../data/tasks.js";
import { isRunning } from "./terms.js";

const SIMULATED_SEARCHES = 2_000;

export function controls(experiment, report, post) {
  const { plan, traffic, shipped } = experiment;
  const ramp = () =>
    dialog(say("Share of users", "참여 비율"), (close) => {
      const box = numberInput("traffic", 100 * traffic, { min: 0, max: 100, required: true });
      const field = labelled(
        "%",
        box,
        say("Nobody changes arm.", "이미 배정된 실험군은 바뀌지 않습니다."),
      );
      return form(
        field,
        (typed) => post("ramp", { traffic: typed.get("traffic") / 100 }).then(close),
        { beside: cancel(close) },
      );
    });
  const stop = async () => {
    const consequence = plan.sequential
      ? say(
          "Everyone gets the collection's own settings again. It cannot be resumed.",
          "모두 기존 설정으로 돌아가며, 다시 시작할 수 없습니다.",
        )
      : say(
          "It was planned to run to its end, so it will never have a verdict.",
          "종료일에 판정하는 실험이라, 지금 멈추면 판정을 받을 수 없습니다.",
        );
    if (
      await confirmed(
        say("Stop this experiment?", "실험을 중단할까요?"),
        consequence,
        say("Stop", "중단"),
      )
    )
      await post("stop");
  };
  const ship = () =>
    dialog(say("Ship an arm", "실험군 배포"), (close) => {
      const arms = select(Object.keys(plan.arms), report.winner ?? report.control, null, {
        name: "arm",
      });
      const hint = report.winner
        ? say(
            "The experiment ends, and everyone gets this arm.",
            "실험을 끝내고 모두에게 이 실험군을 적용합니다.",
          )
        : say(
            "No arm has won. Everyone gets this one all the same.",
            "이긴 실험군이 없습니다. 그래도 모두에게 적용합니다.",
          );
      const submit = async (typed) => {
        close(await post("ship", { arm: typed.get("arm") }));
        toast(
          say(
            `Everyone now gets ${typed.get("arm")}`,
            `이제 모두에게 적용됩니다: ${typed.get("arm")}`,
          ),
        );
      };
      return form(labelled(say("Arm", "실험군"), arms, hint), submit, {
        button: say("Ship", "배포"),
        beside: cancel(close),
      });
    });
  return [
    isRunning(experiment) && [
      action(say("Ramp", "비율 조정"), ramp),
      action(say("Stop", "중단"), stop),
    ],
    !shipped &&
      action(report.winner ? say("Ship the winner", "승자 배포") : say("Ship…", "배포…"), ship, {
        class: report.winner && "primary",
      }),
  ];
}

export function simulator(api, task, { started }, changed) {
  const simulate = async () => {
    const consequence = say(
      "Made-up users will search for your graded queries. They count in this experiment, so use this only to try things out.",
      "가상의 사용자가 평가해 둔 검색어로 검색합니다. 이 실험의 결과에 포함되므로 연습용으로만 쓰세요.",
    );
    if (
      !(await confirmed(
        say("Simulate traffic?", "모의 트래픽을 보낼까요?"),
        consequence,
        say("Simulate", "보내기"),
      ))
    )
      return;
    // Each seed has its own users.
    const options = {
      searches: SIMULATED_SEARCHES,
      conversion: 0.2,
      seed: Math.floor(Date.now() / 1_000),
    };
    await api.post("tasks", { kind: "simulate", options }).then(changed);
  };
  const isOfThisRun = task && (isUnfinished(task) || new Date(task.created_at) / 1_000 > started);
  return row(
    action(say("Simulate traffic", "모의 트래픽 보내기"), simulate, {
      "aria-disabled": isUnfinished(task) && "true",
    }),
    isOfThisRun
      ? h("div", {}, statusOf(task))
      : faint(counted(SIMULATED_SEARCHES, ["search", "searches"], "검색 #회")),
  );
}
