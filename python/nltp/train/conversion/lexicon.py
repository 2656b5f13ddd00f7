"""Closed classes of words that several conversions test for, in both scripts where a treebank needs them."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DE = word_set("的 之")
CONJUNCTIONS = word_set("和 与 與 及 以及 或 或者 或是 跟 同 暨 兼 至 到 乃至 还是 還是 及其")
LOCALISERS = word_set(
    "上 下 中 里 裡 裏 内 內 外 前 后 後 间 間 时 時 旁 边 邊 起 初 末 底 来 來 以来 以來 之间 之間 之中 之内 之內 "
    "之上 之下 之前 之后 之後 之际 之際 之时 之時 以上 以下 以内 以內 以外 以前 以后 以後 以东 以東 以南 以西 以北 "
    "之外 当中 當中 期间 期間 左右 前后 前後 为止 為止 时候 時候 附近"
)
# Verbs whose object is the subject of the next verb.
PIVOT_VERBS = word_set(
    "使 使得 让 讓 令 叫 请 請 派 命 命令 要求 邀请 邀請 迫使 促使 致使 劝 勸 逼 委派 派遣 任命 允许 允許 容许 容許 "
    "鼓励 鼓勵 帮 幫 帮助 幫助 协助 協助 禁止 阻止 呼吁 呼籲 号召 號召 委托 委託 请求 請求 聘请 聘請 吸引 强迫 強迫 "
    "称 稱 封 选 選 推举 推舉 立 教 催 求 遣 说服 說服 引导 引導 提醒 吩咐"
)
PASSIVE_MARKERS = word_set("被 由 让 讓 叫")
MODALS = word_set("能 能够 能夠 会 會 要 可 可以 可能 应 應 应该 應該 应当 應當 该 該 必须 必須 须 須 得 敢 肯 愿 願")
NEGATIONS = word_set("不 没 沒 未")
# Prepositions that treebanks may tag as verbs.
COVERBS = word_set(
    "在 于 於 以 由 用 从 從 自 对 對 向 往 与 與 和 跟 为 為 给 給 随 隨 随着 隨著 据 據 根据 根據 依 依据 依據 按 "
    "依照 通过 通過 透过 透過 经 經 经过 經過 经由 經由 凭 憑 凭借 憑藉 沿 比 替 作为 作為 至 到 直到 直至 截至 除 "
    "按照 除了 为了 為了 对于 對於 关于 關於 针对 針對 基于 基於 当 當 因 靠 朝 距 距离 距離 离 離 自从 自從"
)
SUBORDINATORS = word_set(
    "如果 要是 假如 假若 倘若 若 若是 如 只要 只有 因 因为 因為 由于 由於 即使 即便 哪怕 无论 無論 不论 不論 不管 既然 "
    "一旦 除非 与其 與其"
)
EXISTENTIALS = word_set("有 没有 沒有 没 沒")
