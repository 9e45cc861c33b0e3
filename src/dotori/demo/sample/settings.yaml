synonyms:
  - [노트북, 랩톱, laptop, notebook computer]
  - [이어폰, 이어버드, earbuds, earphones]
  - [백팩, 배낭, backpack, rucksack]
  - [운동화, 스니커즈, sneakers, trainers]
  - [주전자, 전기포트, kettle]
  - [배송, 택배, delivery, shipping]
weights: {title_en: 2, category: 1.5, category_en: 1.5, currency: 0, date: 0}
# Only the help pages have links, which would lift them over the products.
signals: {pagerank: 0}
page:
  title: {ko: 도토리 상점, en: Acorn Shop}
  notice:
    ko: 예제 상점입니다. 상품, 브랜드, 가격은 모두 지어냈고, 추천은 모의 고객 행동으로 만들었습니다.
    en: A sample shop, with invented products and brands. Its recommendations come from simulated shoppers.
  examples: [가벼운 노트북, wireles headphnes, shxmqnr, ㄱㄱㅊㅈㄱ, rucksack, 반품, A-1234]
  facets: [category, price, brand, color, in_stock]
