//! What may stand beside a number: currencies, lengths of time, and other measures.

/// Names that may stand before or after an amount, with their ISO 4217 codes.
#[rustfmt::skip]
pub const CURRENCIES: &[(&[&str], &str)] = &[
    (&["人民币", "RMB", "rmb", "CNY"], "CNY"), (&["美元", "美金", "美刀", "USD"], "USD"), (&["欧元", "EUR"], "EUR"),
    (&["港元", "港币", "HKD"], "HKD"), (&["日元", "日币", "JPY"], "JPY"), (&["英镑", "GBP"], "GBP"),
    (&["新台币", "台币", "TWD", "NTD"], "TWD"), (&["韩元", "韩币", "KRW"], "KRW"), (&["澳门元", "澳门币", "MOP"], "MOP"),
    (&["澳元", "澳币", "澳大利亚元", "澳洲元", "AUD"], "AUD"), (&["加元", "加币", "加拿大元", "CAD"], "CAD"),
    (&["新加坡元", "新元", "新币", "SGD"], "SGD"), (&["新西兰元", "纽元", "纽币", "NZD"], "NZD"),
    (&["瑞士法郎", "瑞郎", "CHF"], "CHF"), (&["卢布", "俄罗斯卢布", "RUB"], "RUB"), (&["卢比", "印度卢比", "INR"], "INR"),
    (&["泰铢", "THB"], "THB"), (&["越南盾", "VND"], "VND"), (&["印尼盾", "印尼卢比", "印度尼西亚盾", "IDR"], "IDR"),
    (&["林吉特", "令吉", "马币", "马来西亚林吉特", "MYR"], "MYR"), (&["雷亚尔", "巴西雷亚尔", "BRL"], "BRL"),
    (&["兰特", "南非兰特", "ZAR"], "ZAR"), (&["土耳其里拉"], "TRY"), (&["瑞典克朗"], "SEK"), (&["挪威克朗"], "NOK"),
    (&["丹麦克朗"], "DKK"), (&["捷克克朗"], "CZK"), (&["冰岛克朗"], "ISK"), (&["墨西哥比索"], "MXN"),
    (&["菲律宾比索"], "PHP"), (&["阿根廷比索"], "ARS"), (&["智利比索"], "CLP"), (&["哥伦比亚比索"], "COP"),
    (&["巴基斯坦卢比"], "PKR"), (&["斯里兰卡卢比"], "LKR"), (&["尼泊尔卢比"], "NPR"), (&["沙特里亚尔"], "SAR"),
    (&["伊朗里亚尔"], "IRR"), (&["卡塔尔里亚尔"], "QAR"), (&["阿联酋迪拉姆"], "AED"), (&["埃及镑"], "EGP"),
    (&["兹罗提", "波兰兹罗提"], "PLN"), (&["福林", "匈牙利福林"], "HUF"), (&["格里夫纳"], "UAH"), (&["坚戈"], "KZT"),
    (&["谢克尔", "新谢克尔"], "ILS"), (&["奈拉"], "NGN"), (&["缅元"], "MMK"), (&["朝鲜元"], "KPW"), (&["图格里克"], "MNT"),
    (&["德国马克"], "DEM"), (&["法国法郎"], "FRF"),
    // Several countries use each of these.
    (&["法郎", "比索", "克朗", "里拉", "马克", "第纳尔", "里亚尔", "迪拉姆", "先令"], ""),
];

/// Signs, which stand before an amount or, less often, after it.
#[rustfmt::skip]
pub const CURRENCY_SIGNS: &[(&[&str], &str)] = &[
    (&["¥", "RMB¥", "CN¥"], "CNY"), (&["$", "US$"], "USD"), (&["€"], "EUR"), (&["£"], "GBP"), (&["HK$"], "HKD"),
    (&["NT$"], "TWD"), (&["JP¥"], "JPY"), (&["A$", "AU$"], "AUD"), (&["C$", "CA$"], "CAD"), (&["S$"], "SGD"),
    (&["₩"], "KRW"), (&["₽"], "RUB"), (&["₹"], "INR"), (&["฿"], "THB"),
];

/// Hundredths of a currency.
pub const CENTS: &[(&[&str], &str)] = &[(&["美分"], "USD"), (&["欧分"], "EUR"), (&["便士"], "GBP"), (&["港仙"], "HKD")];

/// A length of time, longest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Period {
    Year,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
}

impl Period {
    /// Its letter in an ISO 8601 duration.
    pub fn letter(self) -> char {
        ['Y', 'M', 'W', 'D', 'H', 'M', 'S'][self as usize]
    }
}

/// Each as so many of a period.
#[rustfmt::skip]
pub const PERIODS: &[(&[&str], (f64, Period))] = &[
    (&["世纪", "个世纪"], (100.0, Period::Year)), (&["年", "年期", "年间", "年头", "个年头"], (1.0, Period::Year)),
    (&["个季度"], (3.0, Period::Month)), (&["个月", "个月期", "个自然月"], (1.0, Period::Month)),
    (&["周", "星期", "个星期", "礼拜", "个礼拜"], (1.0, Period::Week)),
    (&["天", "日", "天期", "昼夜", "整天", "个自然日"], (1.0, Period::Day)),
    (&["小时", "个小时", "钟头", "个钟头", "h"], (1.0, Period::Hour)), (&["刻钟"], (15.0, Period::Minute)),
    (&["分钟", "min"], (1.0, Period::Minute)), (&["秒", "秒钟", "s"], (1.0, Period::Second)),
    (&["毫秒", "ms"], (1e-3, Period::Second)),
];

/// Measures that count even after `一`, and whatever their tag. Any word tagged as a classifier counts too.
#[rustfmt::skip]
pub const MEASURES: &[&str] = &[
    "公里", "千米", "米", "分米", "厘米", "毫米", "微米", "纳米", "公尺", "公分", "英里", "英尺", "英寸", "海里", "光年", "里",
    "丈", "尺", "寸", "码", "平方公里", "平方千米", "平方米", "平米", "平方公尺", "平方厘米", "平方英尺", "平方英里", "平方",
    "公顷", "英亩", "亩", "立方米", "立方公尺", "立方厘米", "立方英尺", "立方", "升", "公升", "毫升", "加仑", "桶", "吨", "公吨",
    "公斤", "千克", "克", "公克", "毫克", "微克", "斤", "磅", "盎司", "克拉", "摄氏度", "华氏度", "瓦", "千瓦", "兆瓦", "吉瓦",
    "瓦时", "千瓦时", "兆瓦时", "吉瓦时", "伏", "千伏", "伏特", "安培", "毫安", "毫安时", "赫兹", "分贝", "马力", "焦耳", "千卡",
    "大卡", "卡路里", "百帕", "像素", "字节", "岁", "周岁", "周年", "倍", "百分点", "基点", "人次", "架次", "车次", "场次", "航次",
    "标准箱", "标箱", "工作日", "交易日", "℃", "°C", "℉", "°F", "°", "㎡", "m²", "m³", "km²", "km", "m", "cm", "mm", "μm", "nm",
    "kg", "g", "mg", "μg", "t", "L", "mL", "ml", "W", "kW", "KW", "MW", "GW", "Wh", "kWh", "MWh", "GWh", "V", "kV", "mAh",
    "Hz", "kHz", "MHz", "GHz", "Pa", "kPa", "MPa", "dB", "KB", "MB", "GB", "TB", "Mbps", "Gbps", "bp", "BP", "ppm", "mol",
    "mmol",
];

/// Classifiers that a tagger often takes for something else.
pub const CLASSIFIERS: &[&str] =
    &["人", "例", "户", "股", "个", "家", "台", "名", "次", "度", "页", "字", "票", "剂", "剂次"];
