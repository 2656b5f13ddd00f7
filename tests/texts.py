"""Text that tends to break at a language's border."""

ORDINARY = "他叫汤姆去拿外衣。王小明昨天在北京大学买了三本书！"
AWKWARD = [
    ORDINARY,
    "",
    " \t\u3000",
    "𠮷田先生住在𠀀𠀁村。然后他去了上海。",
    "一家人👨‍👩‍👧‍👦去了🇨🇳北京👍🏽。好❤️",
    "前\0后\x01都有\x7f控制符\u200b。",
    '\ufeff他说："a\\b</script>\u2028好。"',
    "第一行\r\n第二行\n\n第三\r段",
    "cafe\u0301和ＡＢＣ１２３，價格是3.14元 مرحبا https://example.com/a?b=1",
    "没有标点的很长的句子" * 60,
]
GIVEN_WORDS = [["他", "叫", "汤姆"], [], ["𠮷田", "喜欢", "New York", "😀"], ["a\0b"]]
