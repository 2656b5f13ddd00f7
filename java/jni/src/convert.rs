//! Arguments, results and errors between Java and Rust. Strings cross as `char[]`: JNI's own UTF-8 mangles 𠮷 and emoji.

use std::cell::RefCell;

use jni::objects::{JCharArray, JIntArray, JObject, JObjectArray};
use jni::refs::Reference;
use jni::strings::JNIStr;
use jni::sys::{jint, jsize};
use jni::{Env, EnvUnowned, jni_sig, jni_str};
use nltp_core::{Error, ErrorKind, without_panic};

const NATIVE: &JNIStr = jni_str!("io/nltp/Native");

pub enum Failure {
    Core(Error),
    Jni(jni::errors::Error),
}

pub type Outcome<T> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl From<jni::errors::Error> for Failure {
    fn from(error: jni::errors::Error) -> Self {
        Self::Jni(error)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        let allowed = "as nltp wrote it".into();
        Self::Core(Error::InvalidOption { name: "a serialised object", allowed, value: format!("damaged: {error}") })
    }
}

/// The body of every native method. Java ignores the default value, since an exception is then pending.
pub fn guarded<'a, R: Default>(mut env: EnvUnowned<'a>, work: impl FnOnce(&mut Env<'a>) -> Outcome<R>) -> R {
    match env.with_env(|env| jni::errors::Result::Ok(throwing(env, work))).into_outcome() {
        jni::Outcome::Ok(result) => result,
        _ => R::default(),
    }
}

fn throwing<'a, R: Default>(env: &mut Env<'a>, work: impl FnOnce(&mut Env<'a>) -> Outcome<R>) -> R {
    let error = match without_panic(|| Ok(work(env))) {
        Ok(Ok(result)) => return result,
        Err(error) | Ok(Err(Failure::Core(error))) => error,
        Ok(Err(Failure::Jni(error))) => Error::Engine(format!("a JNI call failed: {error}")),
    };
    if !env.exception_check() {
        // This call fails by design: it leaves the exception pending.
        let _ = throw(env, &error);
    }
    R::default()
}

fn throw(env: &mut Env, error: &Error) -> Outcome<()> {
    let thrower = match error.kind() {
        ErrorKind::InvalidInput => jni_str!("throwInvalidInput"),
        ErrorKind::NotFound => jni_str!("throwNotFound"),
        ErrorKind::Io => jni_str!("throwIo"),
        ErrorKind::InvalidModel => jni_str!("throwInvalidModel"),
        ErrorKind::Runtime => jni_str!("throwRuntime"),
        ErrorKind::Interrupted => jni_str!("throwInterrupted"),
    };
    let message = new_chars(env, &error.to_string())?;
    env.call_static_method(NATIVE, thrower, jni_sig!("([C)V"), &[(&message).into()])?;
    Ok(())
}

/// Gives `work` a test for `Thread.interrupt`.
pub fn interruptibly<R>(env: &mut Env, work: impl FnOnce(&dyn Fn() -> bool) -> nltp_core::Result<R>) -> Outcome<R> {
    let env = RefCell::new(env);
    let ask = || {
        env.borrow_mut()
            .call_static_method(NATIVE, jni_str!("isInterrupted"), jni_sig!("()Z"), &[])
            .and_then(|value| value.z())
    };
    Ok(work(&|| ask().unwrap_or(true))?)
}

/// A lone surrogate becomes one U+FFFD, so offsets stay true.
pub fn string(env: &mut Env, chars: &JCharArray) -> Outcome<String> {
    let mut units = vec![0; chars.len(env)?];
    chars.get_region(env, 0, &mut units)?;
    Ok(String::from_utf16_lossy(&units))
}

pub fn optional_string(env: &mut Env, chars: &JCharArray) -> Outcome<Option<String>> {
    (!chars.is_null()).then(|| string(env, chars)).transpose()
}

/// Reads an array whose elements are `E`s.
pub fn list<'a, E: Reference + 'a, T>(
    env: &mut Env<'a>,
    array: &JObjectArray<'a, E>,
    read: impl Fn(&mut Env<'a>, &E::Kind<'a>) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    let length = array.len(env)?;
    let read_at = |index| {
        let element = array.get_element(env, index)?;
        let item = read(env, &element)?;
        env.delete_local_ref(element);
        Ok(item)
    };
    (0..length).map(read_at).collect()
}

fn length_of<T>(items: &[T]) -> Outcome<jsize> {
    let too_long = |_| Error::OutOfMemory(format!("a result of {} items does not fit a Java array", items.len()));
    Ok(jsize::try_from(items.len()).map_err(too_long)?)
}

pub fn new_chars<'a>(env: &mut Env<'a>, text: &str) -> Outcome<JCharArray<'a>> {
    let units: Vec<_> = text.encode_utf16().collect();
    let array = JCharArray::new(env, units.len())?;
    array.set_region(env, 0, &units)?;
    Ok(array)
}

pub fn new_ints<'a>(env: &mut Env<'a>, numbers: &[jint]) -> Outcome<JIntArray<'a>> {
    let array = JIntArray::new(env, numbers.len())?;
    array.set_region(env, 0, numbers)?;
    Ok(array)
}

pub fn new_list<'a, T, E: Into<JObject<'a>>>(
    env: &mut Env<'a>,
    element_class: &JNIStr,
    items: Vec<T>,
    make: impl Fn(&mut Env<'a>, T) -> Outcome<E>,
) -> Outcome<JObjectArray<'a>> {
    let array = env.new_object_array(length_of(&items)?, element_class, JObject::null())?;
    for (index, item) in (0..).zip(items) {
        let element: JObject = make(env, item)?.into();
        array.set_element(env, index, &element)?;
        env.delete_local_ref(element);
    }
    Ok(array)
}
