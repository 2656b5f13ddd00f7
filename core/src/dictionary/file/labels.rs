//! Tells a line's fields from the end of a word with spaces.

use rustc_hash::FxHashMap;

use crate::Text;
use crate::text::characters::narrow;

const JIEBA_TAGS: &str = "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr rz \
                          s t tg u ud ug uj ul uv uz v vd vg vi vn vq w x xc y z zg";

/// What users call their own labels.
const CATEGORIES: &str = "adj adjective adv adverb address animal app book brand category city company concept country custom \
    device disease district drug entity event fac facility food game gpe industry institution item job keyword law loc \
    location material medicine misc model movie name norp noun org organisation organization other per person place \
    plant platform position prod product project region role school service shop skill software song station stock store \
    symptom tag team tech technology term time title tool topic user verb work \
    专名 专有名词 产品 产品名 人名 人物 企业 作品 公司 公司名 其他 动物 动词 名词 品牌 品牌名 品类 商品 地名 地点 型号 实体 形容词 \
    技术 时间 术语 机构 机构名 植物 疾病 症状 组织 职位 股票 自定义 药品 药物 行业 软件 项目";

/// What ends a product's name, as in `小米 14 Pro`.
const EDITIONS: &str = "ace air book edge find fit flip fold go gt lite mate max mini mix neo note nova one pad plus pro se \
                        turbo tv ultra watch";

fn is_among(list: &str, field: &str) -> bool {
    list.split(' ').any(|item| item.eq_ignore_ascii_case(field))
}

/// The value of a field such as `5`, `0.3`, `1,200` or `５`.
pub fn count(field: &str) -> Option<f64> {
    field.starts_with(|c| narrow(c).is_ascii_digit()).then_some(())?;
    field.chars().map(narrow).filter(|&c| c != ',').collect::<Text>().parse().ok()
}

/// Such as `Pro`, `P40`, `iPhone` or `青春版`.
pub fn ends_a_name(field: &str) -> bool {
    let has_inner_capital = field.starts_with(char::is_lowercase) && field.contains(char::is_uppercase);
    let has_digit = field.contains(|c: char| c.is_ascii_digit());
    !is_identifier(field)
        && (has_digit || has_inner_capital || field.ends_with(['版', '款', '型']) || is_among(EDITIONS, field))
}

/// Such as `my_tag`, which no name ends in.
pub fn is_identifier(field: &str) -> bool {
    field.contains('_') && field.chars().all(|c| c == '_' || c.is_alphanumeric())
}

/// Whether a field that follows a Chinese word can only be a label of the user's own.
pub fn is_own_label(field: &str) -> bool {
    let is_lower_case = field.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-');
    is_identifier(field) || !ends_a_name(field) && (is_lower_case || is_among(CATEGORIES, field))
}

/// The labels of the scheme, and jieba's tags.
pub struct KnownLabels {
    /// By lower-case spelling.
    tags: FxHashMap<Text, Text>,
    entities: Vec<Text>,
}

impl KnownLabels {
    pub fn new(tags: &[Text], entities: Vec<Text>) -> Self {
        // Of tags that differ only in case, the last stays: the lower-case one, as labels are sorted.
        let tags = JIEBA_TAGS.split(' ').map(Text::from).chain(tags.iter().cloned());
        Self { tags: tags.map(|tag| (tag.to_ascii_lowercase(), tag)).collect(), entities }
    }

    pub(super) fn tag(&self, field: &str) -> Option<Text> {
        self.tags.get(field).or_else(|| self.tags.get(&Text::from(field).to_ascii_lowercase())).cloned()
    }

    pub(super) fn entity(&self, field: &str) -> Option<Text> {
        self.entities.iter().find(|label| label.eq_ignore_ascii_case(field)).cloned()
    }

    pub(super) fn has(&self, field: &str) -> bool {
        self.tag(field).is_some() || self.entity(field).is_some()
    }
}
