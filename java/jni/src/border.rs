//! Arguments, results and errors across the border. Strings cross as `char[]`: JNI's own UTF-8 mangles 𠮷 and emoji.

use std::cell::RefCell;

use jni::JNIEnv;
use jni::objects::{JCharArray, JIntArray, JObject, JObjectArray};
use jni::sys::{jint, jsize};
use nltp_core::{Error, ErrorKind, without_panic};

const NATIVE: &str = "io/nltp/Native";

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

/// The body of every native method. Java ignores the default value, since an exception is then pending.
pub fn guarded<'a, R: Default>(env: &mut JNIEnv<'a>, work: impl FnOnce(&mut JNIEnv<'a>) -> Outcome<R>) -> R {
    let error = match without_panic(|| Ok(work(env))) {
        Ok(Ok(result)) => return result,
        Err(error) | Ok(Err(Failure::Core(error))) => error,
        Ok(Err(Failure::Jni(error))) => Error::Engine(format!("a JNI call failed: {error}")),
    };
    if !env.exception_check().unwrap_or(true) {
        // This call fails by design: it leaves the exception pending.
        let _ = throw(env, &error);
    }
    R::default()
}

fn throw(env: &mut JNIEnv, error: &Error) -> Outcome<()> {
    let thrower = match error.kind() {
        ErrorKind::InvalidInput => "throwInvalidInput",
        ErrorKind::NotFound => "throwNotFound",
        ErrorKind::Io => "throwIo",
        ErrorKind::InvalidModel => "throwInvalidModel",
        ErrorKind::Runtime => "throwRuntime",
        ErrorKind::Interrupted => "throwInterrupted",
    };
    let message = new_chars(env, &error.to_string())?;
    env.call_static_method(NATIVE, thrower, "([C)V", &[(&message).into()])?;
    Ok(())
}

/// Gives `work` a test for `Thread.interrupt`.
pub fn interruptibly<R>(env: &mut JNIEnv, work: impl FnOnce(&dyn Fn() -> bool) -> nltp_core::Result<R>) -> Outcome<R> {
    let env = RefCell::new(env);
    let ask = || env.borrow_mut().call_static_method(NATIVE, "isInterrupted", "()Z", &[]).and_then(|value| value.z());
    Ok(work(&|| ask().unwrap_or(true))?)
}

/// A lone surrogate becomes one U+FFFD, so offsets stay true.
pub fn string(env: &mut JNIEnv, chars: &JCharArray) -> Outcome<String> {
    let mut units = vec![0; env.get_array_length(chars)? as usize];
    env.get_char_array_region(chars, 0, &mut units)?;
    Ok(String::from_utf16_lossy(&units))
}

pub fn optional_string(env: &mut JNIEnv, chars: &JCharArray) -> Outcome<Option<String>> {
    (!chars.is_null()).then(|| string(env, chars)).transpose()
}

/// Reads an array whose elements are `E`s.
pub fn list<'a, E: From<JObject<'a>> + Into<JObject<'a>>, T>(
    env: &mut JNIEnv<'a>,
    array: &JObjectArray,
    read: impl Fn(&mut JNIEnv<'a>, &E) -> Outcome<T>,
) -> Outcome<Vec<T>> {
    let length = env.get_array_length(array)?;
    let read_at = |index| {
        let element = E::from(env.get_object_array_element(array, index)?);
        let item = read(env, &element)?;
        env.delete_local_ref(element)?;
        Ok(item)
    };
    (0..length).map(read_at).collect()
}

fn length_of<T>(items: &[T]) -> Outcome<jsize> {
    let too_long = |_| Error::OutOfMemory(format!("a result of {} items does not fit a Java array", items.len()));
    Ok(jsize::try_from(items.len()).map_err(too_long)?)
}

pub fn new_chars<'a>(env: &mut JNIEnv<'a>, text: &str) -> Outcome<JCharArray<'a>> {
    let units: Vec<_> = text.encode_utf16().collect();
    let array = env.new_char_array(length_of(&units)?)?;
    env.set_char_array_region(&array, 0, &units)?;
    Ok(array)
}

pub fn new_ints<'a>(env: &mut JNIEnv<'a>, numbers: &[jint]) -> Outcome<JIntArray<'a>> {
    let array = env.new_int_array(length_of(numbers)?)?;
    env.set_int_array_region(&array, 0, numbers)?;
    Ok(array)
}

pub fn new_list<'a, T, E: Into<JObject<'a>>>(
    env: &mut JNIEnv<'a>,
    element_class: &str,
    items: Vec<T>,
    make: impl Fn(&mut JNIEnv<'a>, T) -> Outcome<E>,
) -> Outcome<JObjectArray<'a>> {
    let array = env.new_object_array(length_of(&items)?, element_class, JObject::null())?;
    for (index, item) in (0..).zip(items) {
        let element: JObject = make(env, item)?.into();
        env.set_object_array_element(&array, index, &element)?;
        env.delete_local_ref(element)?;
    }
    Ok(array)
}
