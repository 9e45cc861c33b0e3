"""Every recommender, by the name of its strategy."""

from dotori.recommenders.models.als import Als
from dotori.recommenders.models.charts import Newest, Popular, Trending
from dotori.recommenders.models.content import Content
from dotori.recommenders.models.context import Context
from dotori.recommenders.models.funk_svd import FunkSvd
from dotori.recommenders.models.gf_cf import GfCf
from dotori.recommenders.models.item_to_item import ItemKnn, Next, Together
from dotori.recommenders.models.user_knn import UserKnn
from dotori.recommenders.recommender import Recommender

_ALL: tuple[type[Recommender], ...] = (
    *(Popular, Trending, Newest, Context, Content),
    *(ItemKnn, UserKnn, Als, FunkSvd, GfCf, Next, Together),
)
MODELS = {model.name: model for model in _ALL}
