"""Tell related text from unrelated, on one scale for every model.

A cosine cannot: some models give any two texts 0.8, and a weak one gives 0.9 to any two Korean
phrases that it does not understand. So a model also embeds these texts about nothing in
particular, and the directions that they share are taken out before comparing.
"""

import numpy as np
from numpy.typing import NDArray

from dotori.vectors.models.encoders import unit

Floats = NDArray[np.float32]

_SHARED_DIRECTIONS = 2
_LEAST_DIMENSIONS = 32
_COINCIDENCES = 2
"""A query may really be about this many of the texts."""

BACKGROUND = (
    "The committee postponed its vote until the following spring.",
    "Simmer the lentils for twenty minutes, then stir in the lemon juice.",
    "A goalkeeper's error decided the match in extra time.",
    "Granite forms when magma cools slowly underground.",
    "Her second novel follows three sisters through the war.",
    "Tenants must give thirty days of notice before moving out.",
    "The function returns an empty list if the file is missing.",
    "Take one tablet after meals, and avoid alcohol.",
    "Wool socks, grey, pack of three",
    "Quarterly revenue fell as shipping costs rose.",
    "How do I get to the ferry terminal?",
    "Thanks, see you tomorrow",
    "Chapter 4. Notes and references",
    "violin",
    "qzx vbnk wrtpl",
    "lorem ipsum dolor sit amet",
    "시의회는 내년도 예산안 심사를 다음 달로 미뤘다.",
    "된장을 풀고 두부와 애호박을 넣어 한소끔 끓인다.",
    "구회 말 역전 홈런으로 경기가 끝났다.",
    "철새는 가을마다 갯벌에 들러 먹이를 찾는다.",
    "이 그림은 조선 후기의 장터 풍경을 담고 있다.",
    "계약을 해지하려면 한 달 전에 서면으로 알려야 합니다.",
    "비밀번호는 여덟 자 이상으로 입력해 주세요.",
    "열이 사흘 넘게 이어지면 병원을 찾는 것이 좋다.",
    "원목 식탁 의자 두 개 묶음",
    "금리가 오르면서 가계 대출이 줄었다.",
    "여기서 터미널까지 어떻게 가나요?",
    "고마워요 내일 봐요",
    "제3장 부록 및 참고 문헌",
    "해바라기",
    "오늘의 운세",
    "회의록 정리",
    "겨울 이불 세탁",
    "수학 문제 풀이",
    "신라의 건국 신화",
    "배구 순위",
    "콩나물 무침",
    "영화 예매 순서",
    "봄꽃 축제 일정",
    "이게 무슨 뜻이에요",
    "택배가 아직 안 왔어요",
    "피아노 악보",
    "낚시터",
    "졸업식 인사말",
    "허리가 뻐근해요",
    "세계 지도",
    "ㅁㄴㅇㄹ ㅋㅌㅊ",
    "뷁쀍 꿹뛟 햏",
)


class Background:
    def __init__(self, vectors: Floats) -> None:
        self.dimensions = vectors.shape[1]
        self.is_telling = self.dimensions >= _LEAST_DIMENSIONS
        """With few dimensions, too little would be left to compare."""
        self._shared = np.linalg.svd(vectors, full_matrices=False)[2][:_SHARED_DIRECTIONS]
        self._texts = self._particular(vectors)

    def relatedness(self, query: Floats, passages: Floats) -> Floats:
        """About 0 for unrelated text, and 1 for the same."""
        return self._particular(passages) @ self._particular(query)

    def noise(self, query: Floats) -> float:
        """How related this query seems to text that has nothing to do with it."""
        return float(np.sort(self._texts @ self._particular(query))[-1 - _COINCIDENCES])

    def _particular(self, vectors: Floats) -> Floats:
        return unit(vectors - vectors @ self._shared.T @ self._shared)
