//! Decides whether libtorch runs a model, and opens it there.

use std::path::Path;
use std::sync::Once;

use nltp_engine::Source;
use nltp_torch::{Runtime, Script, has_nvidia_driver};

use super::settings::{Precision, choice};
use crate::{Device, Error, Options, Result};

pub struct Placement {
    runtime: &'static Runtime,
    pub device: Device,
    precision: &'static str,
}

impl Placement {
    /// `None` where the native engine is to run.
    pub fn choose(options: &Options) -> Result<Option<Self>> {
        let (folder, precision) = (options.libtorch.as_deref(), Precision::asked_for()?);
        let allows_kernels = choice("NLTP_KERNELS", &[("on", true), ("off", false)])?.unwrap_or(true);
        let gpu = match options.device {
            Device::Cuda(index) => Some((open_gpu(folder, index)?, index)),
            Device::Auto => open_gpu(folder, 0).inspect_err(say_why_not).ok().map(|runtime| (runtime, 0)),
            Device::Cpu => None,
        };
        Ok(if let Some((runtime, index)) = gpu {
            let precision = if precision == Some(Precision::Float) { "float" } else { "half" };
            Some(Self { runtime, device: Device::Cuda(index), precision })
        } else if precision == Some(Precision::Half) || !allows_kernels {
            let precision = if precision == Some(Precision::Half) { "half" } else { "float" };
            Some(Self { runtime: Runtime::get(folder, false)?, device: Device::Cpu, precision })
        } else {
            None
        })
    }

    pub fn load(&self, model: &Path, source: &Source) -> Result<Script> {
        let bytes = source.bytes().map_err(|source| Error::Io { path: model.into(), source })?;
        let device = self.device.to_string();
        Script::load(self.runtime, &bytes, &device, self.precision).map_err(|error| match error {
            nltp_torch::Error::Raised(cause) => {
                Error::Libtorch(format!("libtorch cannot load {} onto {device}: {cause}", model.display()))
            }
            other => other.into(),
        })
    }
}

/// The cheapest test comes first: the driver, then a CUDA libtorch, then the shim.
fn open_gpu(libtorch: Option<&Path>, index: usize) -> Result<&'static Runtime> {
    if !has_nvidia_driver() {
        return Err(Error::NoSuchGpu { index, found: 0 });
    }
    let runtime = Runtime::get(libtorch, true)?;
    let found = runtime.gpu_count();
    if index < found { Ok(runtime) } else { Err(Error::NoSuchGpu { index, found }) }
}

fn say_why_not(error: &Error) {
    static SAID: Once = Once::new();
    if !matches!(error, Error::NoSuchGpu { .. }) {
        SAID.call_once(|| {
            eprintln!(
                "nltp: running on the CPU, though there is an NVIDIA driver. The device \"cpu\" silences this. {error}"
            );
        });
    }
}
