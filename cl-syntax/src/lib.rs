//! The OpenCL C front end: text in, text and diagnostics out.
