//! Our stand-ins for the headers of the HLS tools.

use std::fs;
use std::io;
use std::path::Path;

/// What the preprocessor calls each of them.
pub const OWN_HEADER: &str = "<hdlgen>";

macro_rules! embedded {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("../../../hls-headers/", $name)))),*] };
}

const HEADERS: [(&str, &str); 12] = embedded!(
    "ap_axi_sdata.h" "ap_int.h" "ap_shift_reg.h" "ap_utils.h" "assert.h" "complex" "hls_half.h" "hls_math.h"
    "hls_stream.h" "hls_vector.h" "hls_video.h" "prelude.h"
);
/// Each of the first does no more than include the second.
const ALIASES: [(&str, &str); 3] = [
    ("ap_common.h ap_fixed.h ap_fixed_base.h ap_int_base.h", "ap_int.h"),
    ("etc/ap_utils.h clc.h", "ap_utils.h"),
    (
        "hls_burst_maxi.h hls_directio.h hls_fence.h hls_np_channel.h hls_print.h hls_streamofblocks.h hls_task.h",
        "hls_stream.h",
    ),
];
/// OpenCL has these built in, yet files that are shared with a host include them.
const EMPTY_IN_OPENCL: &str = "float.h inttypes.h limits.h math.h stdio.h stdlib.h string.h";

/// Writes the folders `hls` and `opencl`.
pub fn write(scratch: &Path) -> io::Result<()> {
    let write = |folder: &str, name: &str, text: &str| {
        let name = name.replace("prelude", "<prelude>");
        fs::write(
            scratch.join(folder).join(name),
            format!("#pragma GCC system_header\n#line 1 \"{OWN_HEADER}\"\n{text}"),
        )
    };
    ["hls/etc", "opencl"].iter().try_for_each(|folder| fs::create_dir_all(scratch.join(folder)))?;
    HEADERS.iter().try_for_each(|(name, text)| write("hls", name, text))?;
    for (names, target) in ALIASES {
        names.split(' ').try_for_each(|name| write("hls", name, &format!("#include <{target}>\n")))?;
    }
    EMPTY_IN_OPENCL.split(' ').try_for_each(|name| write("opencl", name, ""))
}
