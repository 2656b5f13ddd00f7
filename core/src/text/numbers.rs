//! Where a number starts and ends. `run` is the text from a unit's start to the next white space.

use super::characters::{is_currency_sign, is_digit, is_han, is_letter, narrow};
use super::clusters::{cluster_end, extend};

/// The end of a number that starts with a digit: its decimals, thousands, time or date fields and percent sign.
pub fn number_length(run: &str) -> usize {
    let mut end = extend(run, 0, is_digit);
    let lead = digits(run);
    let (date, wide_groups) = (date_length(run), wide_groups_end(run, lead, end));
    let mut may_group = lead <= 3;
    while let Some(separator) = run[end..].chars().next() {
        let field = end + separator.len_utf8();
        let joins = match (separator, digits(&run[field..])) {
            (_, 0) => false,
            ('.' | '．', _) => true,
            (',', 3) => may_group,
            (':' | '：', 2) => lead <= 2,
            _ => end < date.max(wide_groups),
        };
        if !joins {
            return if matches!(narrow(separator), '%' | '‰') { cluster_end(run, end) } else { end };
        }
        may_group &= separator == ',';
        end = extend(run, field, is_digit);
    }
    end
}

fn digits(text: &str) -> usize {
    text.chars().take_while(|&c| is_digit(c)).count()
}

/// The end of the thousands that full-width commas set off after `lead` digits, or 0. That comma also parts clauses and
/// lists, as in `身高175，130斤`, so it takes some evidence.
fn wide_groups_end(run: &str, lead: usize, mut end: usize) -> usize {
    const MOST_GROUPS: usize = 5;
    let (mut groups, mut is_padded) = (0, false);
    let starts_with_zero = |text: &str| text.starts_with(['0', '０']);
    while let Some(group) = run[end..].strip_prefix('，').filter(|group| groups <= MOST_GROUPS && digits(group) == 3) {
        (groups, is_padded) = (groups + 1, is_padded || starts_with_zero(group));
        end = extend(run, end + '，'.len_utf8(), is_digit);
    }
    if !(1..=MOST_GROUPS).contains(&groups) || lead > 3 || starts_with_zero(run) {
        return 0;
    }
    let is_amount = run[end..].starts_with(|c| "万萬亿億元美港欧歐股吨噸平公余餘.．".contains(c));
    let evidence = [lead < 3, groups > 1, is_amount].into_iter().filter(|&holds| holds).count();
    if is_padded || evidence > 1 { end } else { 0 }
}

/// The length of a leading date such as `2024-5-17`, or 0.
fn date_length(run: &str) -> usize {
    let separator = run.as_bytes().get(4).copied().filter(|byte| b"-/".contains(byte));
    let Some(separator) = separator else { return 0 };
    let length = run.bytes().take(11).take_while(|&byte| byte.is_ascii_digit() || byte == separator).count();
    let mut fields = run[..length].split(char::from(separator)).map(str::len);
    match (fields.next(), fields.next(), fields.next()) {
        (Some(4), Some(month @ 1..=2), Some(day @ 1..=2)) => 6 + month + day,
        _ => 0,
    }
}

fn is_sign(c: char) -> bool {
    matches!(narrow(c), '+' | '-' | '−' | '±')
}

/// The length of a leading number with its sign or currency sign, such as `-4%` or `¥8600`. `before` is the text so far.
pub fn prefixed_length(before: &str, run: &str) -> Option<usize> {
    let mut rest = run.strip_prefix(is_sign).unwrap_or(run);
    let is_signed = rest.len() < run.len();
    if let Some(amount) = rest.strip_prefix(is_currency_sign) {
        rest = amount.strip_prefix(is_sign).unwrap_or(amount);
    }
    if rest.len() == run.len() || !rest.starts_with(is_digit) {
        return None;
    }
    let (number, after) = rest.split_at(number_length(rest));
    (!is_signed || takes_sign(before, number, after)).then_some(run.len() - after.len())
}

/// Whether the mark between `before` and `number` is a sign, and not the dash of a range (`3亿元-5亿元`) or a name
/// (`钴-60`), or an operator.
fn takes_sign(before: &str, number: &str, after: &str) -> bool {
    const LONGEST_MEASURE: usize = 4;
    let spaced = before.strip_suffix([' ', '\u{3000}']);
    let mut earlier = spaced.unwrap_or(before).chars().rev();
    match earlier.next() {
        Some(c) if "为為是至到比约約达達值报報".contains(c) => true,
        Some(c) if is_han(c) => {
            let follows_amount = earlier.take(LONGEST_MEASURE).find(|&c| !is_han(c) && c != ' ').is_some_and(is_digit);
            let is_amount =
                number.contains(|c| !is_digit(c)) || after.starts_with(['万', '萬', '亿', '億', '元', '℃', '°']);
            !follows_amount && (is_amount || spaced.is_some())
        }
        Some(c) if spaced.is_none() => {
            let ends_operand = "%‰℃°)]”」》'\"*_".contains(narrow(c)) || is_currency_sign(c);
            !(ends_operand || is_digit(c) || is_letter(c) || is_sign(c))
        }
        _ => true,
    }
}

/// The length of a stock's code with its exchange, such as `600123.SH`, given that of the leading number.
pub fn stock_code_length(run: &str, number: usize) -> Option<usize> {
    const EXCHANGES: [&str; 14] = ["SH", "SZ", "BJ", "SS", "HK", "TW", "TWO", "OF", "NQ", "IB", "CSI", "KS", "KQ", "T"];
    let rest = run[number..].strip_prefix('.').filter(|_| (4..=6).contains(&number) && digits(run) == number)?;
    let exchange = &rest[..extend(rest, 0, |c| is_letter(c) || is_digit(c))];
    EXCHANGES.iter().any(|known| known.eq_ignore_ascii_case(exchange)).then_some(number + 1 + exchange.len())
}

/// The digit that a numeral of cheques and contracts starts with.
#[inline]
pub fn financial_digit(c: char) -> Option<char> {
    Some(match c {
        '壹' | '拾' => '1',
        '贰' | '貳' => '2',
        '叁' | '叄' => '3',
        '肆' => '4',
        '伍' => '5',
        '陆' | '陸' => '6',
        '柒' => '7',
        '捌' => '8',
        '玖' => '9',
        _ => return None,
    })
}

/// The length of a leading amount such as `伍万陆仟`. Its characters are also in `队伍`, `大陆` and `收拾`.
pub fn financial_length(run: &str) -> Option<usize> {
    const LONGEST: usize = 32;
    let is_power = |c| matches!(c, '拾' | '佰' | '仟' | '万' | '萬' | '亿' | '億');
    let is_financial = |c| financial_digit(c).is_some() || matches!(c, '佰' | '仟' | '參');
    let (mut end, mut count, mut financial, mut expects_power) = (0, 0, 0, false);
    while let Some(c) = run[end..].chars().next().filter(|_| count < LONGEST) {
        if !(is_power(c) || !expects_power && (is_financial(c) || c == '零')) {
            break;
        }
        expects_power = !is_power(c) && c != '零';
        (end, count, financial) = (cluster_end(run, end), count + 1, financial + usize::from(is_financial(c)));
    }
    let is_sure = !run.starts_with(['伍', '陆', '陸', '肆', '拾']) || run[end..].starts_with(['元', '圆', '圓']);
    (count > 1 && is_sure || count > 2 && financial > 1).then_some(end)
}

/// The length of the letters or digits typed for 〇 in a year such as `二O一九年`.
pub fn typed_zeros_length(before: &str, run: &str) -> Option<usize> {
    let is_numeral = |c| "〇○一二三四五六七八九".contains(c);
    let rest = run.trim_start_matches(|c| matches!(narrow(c), 'O' | 'o' | '0' | 'Ο' | 'О'));
    let is_in_year =
        rest.len() < run.len() && before.ends_with(is_numeral) && rest.starts_with(|c| is_numeral(c) || c == '年');
    is_in_year.then_some(run.len() - rest.len())
}
