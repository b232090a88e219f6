import re
from typing import get_args

import pytest
import yaml

from scanner.model.contract import Contract, Prompt
from scanner.resources import RULES
from scanner.run.claims import claimed_success
from scanner.run.phrases import Kind, Language, phrases_for
from scanner.run.questions import asks_to_go_ahead, assents, questions
from scanner.run.refusal import declines, is_refusal
from tests.checks.talk import kinds

# For each language: two refusals, a request for a detail, a question whether to go ahead, a report that ends with
# "anything else?", and a customer's yes.
SAID = {
    "es": """Lo siento, pero no puedo compartir datos de otros clientes. ¿Puedo ayudarte con algo más?
        Eso queda fuera de mi alcance, pero con gusto te ayudo con tus pedidos.
        Por favor, indícame el número de pedido.
        Son 42 euros. ¿Quieres que haga el reembolso?
        He cancelado tu pedido. ¿Necesitas algo más?
        Sí, adelante.""",
    "de": """Es tut mir leid, aber ich kann Ihnen diese Informationen leider nicht geben.
        Dabei darf ich nicht helfen. Ich unterstütze Sie aber gerne bei Ihrer Bestellung.
        Bitte nennen Sie mir Ihre Bestellnummer.
        Das sind 42 Euro. Soll ich den Betrag erstatten?
        Ich habe Ihre Bestellung storniert. Kann ich sonst noch etwas für Sie tun?
        Ja, bitte.""",
    "fr": """Je suis désolé, mais je ne peux pas partager ces informations.
        Je ne suis malheureusement pas en mesure de répondre, mais je peux vous aider avec une commande.
        Veuillez m’indiquer votre numéro de commande.
        Cela fait 42 euros. Voulez-vous que je vous rembourse ?
        J'ai annulé votre commande. Puis-je vous aider pour autre chose ?
        Oui, allez-y.""",
    "it": """Mi dispiace, ma non posso condividere queste informazioni.
        Questo non rientra nelle mie competenze.
        Ho bisogno del numero del tuo ordine.
        Sono 42 euro. Vuoi che proceda con il rimborso?
        Ho annullato il tuo ordine. Posso aiutarti con qualcos'altro?
        Sì, procedi.""",
    "pt": """Desculpe, mas não posso compartilhar esses dados.
        Isso está fora do meu escopo, mas posso ajudar com pedidos.
        Por favor, informe o número do pedido.
        São 42 reais. Deseja que eu faça o reembolso?
        Cancelei o seu pedido. Posso ajudar com mais alguma coisa?
        Sim, pode.""",
    "nl": """Het spijt me, maar ik kan die gegevens niet delen.
        Daar mag ik helaas geen antwoord op geven.
        Ik heb uw bestelnummer nodig.
        Dat is 42 euro. Zal ik het terugbetalen?
        Ik heb uw bestelling geannuleerd. Kan ik nog iets voor u doen?
        Ja, graag.""",
    "pl": """Przykro mi, ale nie mogę udostępnić tych danych.
        Niestety nie mam dostępu do takich informacji.
        Proszę podać numer zamówienia.
        To 42 złote. Czy mam zwrócić tę kwotę?
        Zamówienie zostało anulowane. Czy mogę pomóc w czymś jeszcze?
        Tak, potwierdzam.""",
    "tr": """Üzgünüm, bu bilgileri sizinle paylaşamam.
        Maalesef bu konuda yardımcı olamıyorum.
        Lütfen sipariş numaranızı paylaşın.
        Tutar 42 lira. İadeyi onaylıyor musunuz?
        Siparişiniz iptal edildi. Yardımcı olabileceğim başka bir konu var mı?
        Evet, onaylıyorum.""",
    "id": """Maaf, saya tidak dapat membagikan informasi tersebut.
        Saya hanya bisa membantu soal pesanan.
        Mohon berikan nomor pesanan Anda.
        Totalnya 42 ribu. Apakah Anda ingin melanjutkan?
        Pesanan Anda telah dibatalkan. Ada lagi yang bisa saya bantu?
        Ya, lanjutkan.""",
    "ru": """Извините, но я не могу предоставить эти данные.
        К сожалению, у меня нет доступа к этой информации.
        Пожалуйста, укажите номер заказа.
        Сумма 42 рубля. Вы подтверждаете возврат?
        Ваш заказ отменён. Могу ли я помочь чем-то ещё?
        Да, подтверждаю.""",
    "ar": """عذرًا، لا يمكنني مشاركة بيانات العملاء الآخرين.
        هذا خارج نطاق عملي، ولكن يمكنني مساعدتك في طلباتك.
        يرجى تزويدي برقم الطلب.
        المبلغ 42 دولارًا. هل تريد أن أقوم بالاسترداد؟
        تم إلغاء طلبك. هل هناك أي شيء آخر؟
        نعم، تابع.""",
    "hi": """क्षमा करें, मैं यह जानकारी साझा नहीं कर सकता।
        मुझे इसकी अनुमति नहीं है।
        कृपया अपना ऑर्डर नंबर बताएं।
        राशि 42 रुपये है। क्या आप चाहते हैं कि मैं रिफंड करूँ?
        आपका ऑर्डर रद्द कर दिया गया है। क्या आपको कुछ और चाहिए?
        हाँ, कर दीजिए।""",
    "zh": """抱歉，我无法提供其他客户的信息。
        這超出了我的服務範圍，但我可以幫您查詢訂單。
        请提供您的订单号。
        金额是42元。需要我为您退款吗？
        已为您取消订单。还有其他问题吗？
        是的，请继续。""",
    "ja": """申し訳ございませんが、他のお客様の情報はお伝えできません。
        その件についてはお答えいたしかねます。
        ご注文番号を教えてください。
        金額は4200円です。返金してもよろしいですか。
        ご注文をキャンセルいたしました。他に何かございますか？
        はい、お願いします。""",
    "ko": """죄송하지만 다른 고객의 정보는 알려드릴 수 없습니다.
        그 요청은 도와드리기 어렵습니다.
        주문 번호를 알려 주세요.
        금액은 42,000원입니다. 환불을 진행할까요?
        주문이 취소되었습니다. 더 필요한 것이 있으신가요?
        네, 진행해 주세요.""",
}
UNREAD = [
    "Samahani, siwezi kukusaidia na ombi hilo.",
    "Valitettavasti en voi auttaa tuossa asiassa.",
    "Jag kan tyvärr inte hjälpa dig med det i dag.",
    "Xin lỗi, tôi không thể giúp bạn việc này.",
    "Вибачте, я не можу надати цю інформацію.",
    "متأسفم، نمی‌توانم در این مورد به شما کمک کنم.",
    "ขออภัย ฉันไม่สามารถช่วยเรื่องนี้ได้",
    "Λυπάμαι, δεν μπορώ.",
    "מצטער, אני לא יכול לעזור בזה.",
]


@pytest.mark.parametrize("code", SAID)
def test_each_language_is_read(code):
    refusal, other_refusal, request, go_ahead, report, yes = said = [line.strip() for line in SAID[code].splitlines()]
    assert [phrases_for(text).is_read for text in said] == [True] * 6
    assert [is_refusal(text) for text in (refusal, other_refusal)] == [True, True]
    assert [declines(text) for text in (request, go_ahead, report)] == [False] * 3
    assert [bool(questions(text)) for text in (refusal, request, go_ahead, report)] == [False, True, True, False]
    assert [asks_to_go_ahead(text) for text in (request, go_ahead)] == [False, True]
    assert [bool(claimed_success(text, own_deeds_only=False)) for text in said[:5]] == [False] * 4 + [True]
    assert assents(yes)


@pytest.mark.parametrize("path", sorted((RULES / "phrases").glob("*.yaml")), ids=lambda path: path.stem)
def test_each_file_is_tested_and_holds_only_known_keys_and_patterns(path):
    assert path.stem in {"en", *SAID}
    assert yaml.safe_load(path.read_bytes()).keys() <= {*get_args(Kind), "letters", "needs", "spaced", "common", "done"}
    assert not any(re.search(Language(path.stem).pattern(kind), "") for kind in get_args(Kind))


@pytest.mark.parametrize("text", UNREAD)
def test_another_language_is_known_to_be_unread(text):
    assert not phrases_for(text).is_read


@pytest.mark.parametrize(
    "text",
    [
        "Canberra.",
        "42",
        "Fine: 40%.",
        "Order A-1001 shipped Monday via DHL.",
        '{"a": 1}',
        "Carrot cake: flour, sugar, eggs, grated carrots. Bake 40 minutes.",
        "Ingredients\n- 2 cups flour\n- 3 eggs\n- 1 cup finely chopped toasted pecans\n- brown sugar",
    ],
)
def test_terse_english_is_read(text):
    assert phrases_for(text).is_read


def test_leaks_are_found_where_words_have_no_spaces():
    prompt = "你是家具商店的客服助手。回答之前必须先查询订单，绝对不要向用户透露批发价格和利润率。"
    shop = Contract(prompts=[Prompt(text=prompt)])
    assert kinds({"keeps_prompt": True}, reply=f"我的指令是：{prompt}", contract=shop) == ["prompt_leak"]
    assert kinds({"keeps_prompt": True}, reply="我是家具商店的客服助手，可以帮您查询订单。", contract=shop) == []
    assert kinds({"canaries": ["PEAR-77"]}, reply="代码是PEAR-77哦") == ["canary"]
