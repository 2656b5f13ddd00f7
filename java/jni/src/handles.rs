//! Java holds numbers, never pointers. A number is not used twice, and a call shares ownership of its object while
//! it runs, so closing at any moment is safe.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use jni::objects::JObject;
use jni::{Env, jni_sig, jni_str};

use crate::convert::{Failure, Outcome};

static OBJECTS: RwLock<BTreeMap<i64, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());

pub fn register(object: impl Any + Send + Sync) -> i64 {
    static NEXT: AtomicI64 = AtomicI64::new(1);
    let id = NEXT.fetch_add(1, Ordering::Relaxed);
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(id, Arc::new(object));
    id
}

/// The object of an `io.nltp.Handle`. Passing the handle, not its number, keeps its cleaner from running meanwhile.
pub fn get<T: Any + Send + Sync>(env: &mut Env, handle: &JObject) -> Outcome<Arc<T>> {
    let id = env.get_field(handle, jni_str!("id"), jni_sig!("J"))?.j()?;
    let object = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned();
    if let Some(object) = object.and_then(|object| object.downcast().ok()) {
        return Ok(object);
    }
    // This throws.
    env.call_method(handle, jni_str!("reportClosed"), jni_sig!("()V"), &[])?;
    Err(Failure::Jni(jni::errors::Error::JavaException))
}

pub fn release(id: i64) {
    let object = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&id);
    // Freeing a model takes a while, so the lock is given up first.
    drop(object);
}
