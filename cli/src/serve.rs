//! `serve`.

use std::net::Ipv4Addr;
use std::path::Path;

use patchlight_files::Files;
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, ResponseBox, Server};

use crate::arguments::Serve;
use crate::failure::{Failure, Outcome};

pub fn serve(arguments: &Serve) -> Outcome {
    // Before the build, which takes long.
    let server = Server::http((Ipv4Addr::LOCALHOST, arguments.port)).map_err(|error| {
        Failure::Input(format!(
            "cannot listen on port {}: {error}; choose another with --port",
            arguments.port
        ))
    })?;
    let is_page = |folder: &&Path| folder.join("index.html").is_file() && !folder.join("Cargo.toml").exists();
    let folder = match arguments.game.project.as_deref().filter(is_page) {
        Some(page) => page.into(),
        None => crate::pack::page(&arguments.game)?,
    };
    println!("http://{}/", server.server_addr());
    eprintln!("Open that in a browser. Ctrl+C stops the server.");
    for request in server.incoming_requests() {
        let response = answer(&Files::folder(&folder), &request);
        // A browser that has gone away is no failure.
        request.respond(response).ok();
    }
    Ok(())
}

fn answer(files: &Files, request: &Request) -> ResponseBox {
    // A page from elsewhere can point a name of its own at this machine.
    let hosts = request.headers().iter().filter(|header| header.field.equiv("Host"));
    if !hosts
        .map(|host| host.value.as_str().split(':').next())
        .all(|name| matches!(name, Some("127.0.0.1" | "localhost")))
    {
        return Response::from_string("This is served to localhost alone.").with_status_code(403).boxed();
    }
    let path = percent_decode_str(request.url().split('?').next().unwrap_or_default()).decode_utf8_lossy();
    let path = format!(".{path}{}", if path.ends_with('/') { "index.html" } else { "" });
    let Ok(bytes) = files.read(&path) else {
        return Response::from_string("There is no such file.").with_status_code(404).boxed();
    };
    let kind = mime_guess::from_path(&path).first_or_octet_stream();
    let headers = [("Content-Type", kind.essence_str()), ("Cache-Control", "no-cache")];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
    headers.fold(Response::from_data(bytes), Response::with_header).boxed()
}
