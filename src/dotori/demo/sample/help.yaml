# The invented shop's help pages: a title and a text in each language, and the pages they link to.

help:
  title: 고객센터 안내 | Help centre
  ko: 주문, 배송, 반품, 수리에 관한 안내를 모았습니다. 찾는 답이 없으면 평일 오전 9시부터 오후 6시까지 상담할 수 있습니다.
  en: Answers about orders, delivery, returns and repairs. If yours is not here, we are in from 9 to 6 on weekdays.
  links: [delivery, returns, payment, warranty, account]
delivery:
  title: 배송 기간과 배송비 | Delivery times and charges
  ko: 오후 2시 전에 주문하면 다음 날 도착합니다. 3만 원 이상은 무료 배송이고, 그 아래는 3,000원입니다. 제주와 도서 지역은 이틀이 더 걸립니다.
  en: Order before 2 pm and it arrives the next day. Shipping is free from ₩30,000, and ₩3,000 below that. Jeju and other islands take two more days.
  links: [tracking, overseas, help]
tracking:
  title: 택배 조회 | Tracking a parcel
  ko: 상품이 출고되면 운송장 번호를 문자로 보내 드립니다. 배송 완료로 나오는데 물건이 없다면 경비실과 무인 택배함을 먼저 확인해 주세요.
  en: We text you a tracking number when your order leaves us. If it shows as delivered and you cannot find it, try the front desk and the parcel lockers first.
  links: [delivery, help]
overseas:
  title: 해외 배송 | International shipping
  ko: 40개 나라로 보내며 5일에서 10일이 걸립니다. 관세는 받는 분이 냅니다. 식물과 보조 배터리는 해외로 보낼 수 없습니다.
  en: We ship to 40 countries in five to ten days. The recipient pays any customs duty. Plants and power banks cannot go abroad.
  links: [delivery, tracking]
returns:
  title: 반품과 교환 | Returns and exchanges
  ko: 받은 날부터 30일 안에는 이유를 묻지 않고 반품을 받습니다. 기사님이 집으로 찾아가며, 사이즈 교환은 한 번 무료입니다.
  en: Send anything back within 30 days, for any reason. A courier collects it from your door, and the first change of size is free.
  links: [refunds, sizes, help]
refunds:
  title: 환불은 언제 되나요 | When refunds arrive
  ko: 반품이 도착하면 이틀 안에 결제한 수단으로 돌려드립니다. 카드사에 따라 명세서에 보이기까지 일주일이 걸리기도 합니다.
  en: We pay you back the way you paid, within two days of receiving the return. Your card's statement may take a week to show it.
  links: [returns, payment]
cancelling:
  title: 주문 취소와 주소 변경 | Cancelling or changing an order
  ko: 출고 전에는 주문 내역에서 바로 취소하거나 받는 주소를 바꿀 수 있습니다. 이미 출고되었다면 반품으로 접수해 주세요.
  en: Until an order ships, you can cancel it or change its address from your order history. After that, ask for a return.
  links: [returns, refunds]
payment:
  title: 결제 수단과 할부 | Ways to pay
  ko: 신용카드, 계좌 이체, 상품권으로 결제할 수 있습니다. 5만 원 이상은 3개월 무이자 할부가 되고, 영수증은 이메일로 갑니다.
  en: Pay by card, bank transfer or gift voucher. From ₩50,000 you can spread the cost over three months with no interest. Receipts come by email.
  links: [refunds, cancelling, help]
account:
  title: 비밀번호 재설정 | Resetting your password
  ko: 로그인 화면에서 재설정을 누르면 한 시간 동안 쓸 수 있는 링크를 보내 드립니다. 메일이 오지 않으면 스팸함을 확인해 주세요.
  en: Choose reset on the sign-in screen, and we send a link that works for an hour. If no mail comes, look in your spam folder.
  links: [help]
warranty:
  title: 보증과 수리 | Warranty and repairs
  ko: 전자 제품은 2년, 그 밖의 상품은 1년 동안 무상으로 수리합니다. 침수와 파손은 유상이며, 맡기기 전에 자료를 백업해 주세요.
  en: We repair electronics free for two years, and everything else for one. Water and accident damage are charged. Back up your files before you send a device in.
  links: [flicker, battery, overheating, returns, help]
flicker:
  title: 디스플레이 떨림 해결 | Fixing a flickering display
  ko: 노트북 디스플레이가 떨리거나 꺼졌다 켜지면 그래픽 드라이버를 업데이트하고 주사율을 60Hz로 맞춰 보세요. 덮개를 움직일 때마다 그렇다면 내부 케이블 문제이므로 수리를 신청해 주세요.
  en: If a laptop's display flickers or blinks, update the graphics driver and set the refresh rate to 60 Hz. If it happens whenever the lid moves, the cable inside is loose, so book a repair.
  links: [warranty]
battery:
  title: 배터리가 빨리 닳을 때 | When a battery drains quickly
  ko: 밝기를 낮추고 쓰지 않는 프로그램을 닫으세요. 충전을 80%로 제한하면 수명이 늘어납니다. 부풀어 오른 배터리는 바로 사용을 멈추세요.
  en: Dim the screen and close programs that you are not using. Limiting the charge to 80% lengthens its life. Stop using a swollen battery at once.
  links: [warranty, overheating]
overheating:
  title: 노트북 발열과 팬 소음 | A hot or noisy laptop
  ko: 이불 위에서는 통풍구가 막히니 단단한 바닥에 놓고 쓰세요. 반년에 한 번 압축 공기로 먼지를 불어 내면 팬이 조용해집니다.
  en: Bedding blocks the vents, so work on a hard surface. Blowing the dust out twice a year keeps the fan quiet.
  links: [warranty, battery]
choosing-a-laptop:
  title: 노트북 고르는 법 | How to choose a laptop
  ko: 매일 들고 다닌다면 1.3kg 아래를, 영상 편집이나 게임을 한다면 그래픽 카드와 메모리 32GB를 보세요. 문서와 강의에는 16GB면 넉넉합니다.
  en: To carry it daily, stay under 1.3 kg. For video or games, look for a graphics card and 32 GB of memory. For documents and lectures, 16 GB is plenty.
  links: [A-1234, warranty, payment]
pairing:
  title: 블루투스 연결이 안 될 때 | When Bluetooth will not pair
  ko: 휴대폰의 기기 목록에서 이어폰을 지운 뒤, 표시등이 파랗게 될 때까지 버튼을 5초 동안 누르세요. 한쪽만 들릴 때도 같은 방법으로 고칩니다.
  en: Remove the earbuds from your phone's list, then hold the button for five seconds until the light turns blue. This also cures sound on one side only.
  links: [warranty]
sizes:
  title: 신발과 옷 사이즈 안내 | Shoe and clothing sizes
  ko: 발은 저녁에 재고, 러닝화와 등산화는 5mm 크게 고르세요. 두 사이즈 사이라면 겉옷은 큰 쪽이 편합니다.
  en: Measure your feet in the evening, and go 5 mm larger for running or hiking. Between two jacket sizes, take the larger.
  links: [returns]
cast-iron:
  title: 무쇠 팬 관리법 | Caring for cast iron
  ko: 따뜻한 물로 씻고 불에 올려 말린 다음 기름을 얇게 바르세요. 녹이 슬면 수세미로 벗기고 다시 길들이면 됩니다.
  en: Wash it in warm water, dry it on the stove, and wipe it with a little oil. If it rusts, scour it and season it again.
  links: [help]
filters:
  title: 공기청정기 필터 교체 | Changing an air purifier's filter
  ko: 겉 필터는 2주마다 털어 내고 헤파 필터는 1년마다 바꾸세요. 새 필터의 비닐은 꼭 벗기고 끼워야 합니다.
  en: Brush the outer filter every two weeks, and replace the HEPA filter every year. Take the new one out of its wrapper first.
  links: [warranty]
