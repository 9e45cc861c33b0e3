// What a request with no key may do.

import { say } from "../../language.js";
import { action, formDialog } from "../../parts/actions.js";
import { badge, card, faint } from "../../parts/layout.js";
import { region } from "../../parts/region.js";
import { PUBLIC_ACTIONS, grantFields, grantOf, scopeOf } from "./grants.js";

export function publishing(api) {
  const [title, button] = [say("Without a key", "키 없는 요청"), say("Publish", "공개")];
  const publish = (typed) => api.send("PUT", "publication", grantOf(typed)).then(shown.reload);
  const unpublish = () => api.send("DELETE", "publication").then(shown.reload);
  const edit = (grant) =>
    formDialog(title, grantFields(PUBLIC_ACTIONS, grant), publish, { button });

  const published = (grant) => {
    const tools = [
      badge(say("Published", "공개됨"), "good"),
      action(say("Edit", "수정"), () => edit(grant)),
      action(say("Make private", "비공개로 전환"), unpublish),
    ];
    return card(title, scopeOf(grant), { tools });
  };
  const unpublished = () => {
    const tools = [badge(say("Private", "비공개")), action(button, () => edit())];
    const state = say(
      "Nothing is allowed, and the search page asks for a key.",
      "아무것도 허용되지 않으며, 검색 페이지도 키를 요구합니다.",
    );
    return card(title, faint(state), { tools });
  };
  const shown = region(
    (options) => api.get("publication", options),
    ({ publication }) => (publication ? published(publication) : unpublished()),
  );
  return shown;
}
