//! Draws with WebGL2. The graph is sent once, and a frame sends only the camera and the marks.

use std::ops::Range;
use std::sync::Arc;

use futures::future::LocalBoxFuture;
use graphmoot_core::api::DatasetView;
use graphmoot_core::graph::NodeId;
use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::JsCast;
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext as Gl, WebGlBuffer, WebGlUniformLocation};

use super::colour::Colour;
use super::gpu_wait::gpu_has_finished;
use super::renderer::{Frame, Renderer, Rings};

const VERTEX_SHADER: &str = "#version 300 es
layout(location = 0) in vec2 point;
layout(location = 1) in vec4 colour;
uniform vec4 view, ink;
uniform mediump vec2 ring;
out vec4 tint;
void main() {
    gl_Position = vec4(point * view.xy + view.zw, 0, 1);
    gl_PointSize = 2.0 * ring.x + 1.0;
    tint = ink.a > 0.0 ? ink : colour;
}";

/// `ring` has the outer and the inner radius. A line has neither.
const FRAGMENT_SHADER: &str = "#version 300 es
precision mediump float;
uniform mediump vec2 ring;
in vec4 tint;
out vec4 pixel;
void main() {
    float radius = length(gl_PointCoord - 0.5) * (2.0 * ring.x + 1.0);
    float cover = ring.x > 0.0 ? clamp(min(ring.x - radius, radius - ring.y) + 0.5, 0.0, 1.0) : 1.0;
    pixel = vec4(tint.rgb, 1) * tint.a * cover;
}";

pub struct WebGl {
    gl: Gl,
    points: WebGlBuffer,
    colours: WebGlBuffer,
    edges: WebGlBuffer,
    marks: WebGlBuffer,
    view: WebGlUniformLocation,
    ink: WebGlUniformLocation,
    ring: WebGlUniformLocation,
    node_count: i32,
}

impl WebGl {
    pub async fn on(canvas: &HtmlCanvasElement) -> Option<Box<dyn Renderer>> {
        // Later frames add edges to what the first one drew.
        let options =
            js_sys::JSON::parse(r#"{"preserveDrawingBuffer": true, "antialias": false, "depth": false}"#).ok()?;
        let gl: Gl = canvas.get_context_with_context_options("webgl2", &options).ok()??.unchecked_into();
        let program = gl.create_program()?;
        for (kind, source) in [(Gl::VERTEX_SHADER, VERTEX_SHADER), (Gl::FRAGMENT_SHADER, FRAGMENT_SHADER)] {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(&shader, source);
            gl.compile_shader(&shader);
            gl.attach_shader(&program, &shader);
        }
        gl.link_program(&program);
        // Asking for a uniform would block the page until the shaders are compiled.
        gpu_has_finished(gl.clone()).await;
        gl.use_program(Some(&program));
        gl.enable(Gl::BLEND);
        gl.blend_func(Gl::ONE_MINUS_DST_ALPHA, Gl::ONE);
        let uniform = |name| gl.get_uniform_location(&program, name);
        Some(Box::new(Self {
            points: gl.create_buffer()?,
            colours: gl.create_buffer()?,
            edges: gl.create_buffer()?,
            marks: gl.create_buffer()?,
            view: uniform("view")?,
            ink: uniform("ink")?,
            ring: uniform("ring")?,
            node_count: 0,
            gl,
        }))
    }

    fn send_indices(&self, buffer: &WebGlBuffer, nodes: &[NodeId]) {
        let indices: Vec<u32> = nodes.iter().map(|node| node.0).collect();
        self.gl.bind_buffer(Gl::ELEMENT_ARRAY_BUFFER, Some(buffer));
        self.gl.buffer_data_with_array_buffer_view(
            Gl::ELEMENT_ARRAY_BUFFER,
            &Uint32Array::from(&indices[..]),
            Gl::STATIC_DRAW,
        );
    }

    /// `ink` is the colour of all that is drawn next. A transparent one leaves each node its own colour.
    fn set_style(&self, ink: Colour, [outer, inner]: [f32; 2]) {
        self.gl.uniform4fv_with_f32_array(Some(&self.ink), &ink.map(|channel| f32::from(channel) / 255.0));
        self.gl.uniform2f(Some(&self.ring), outer, inner);
    }

    fn draw_marks(&self, mode: u32, nodes: &[NodeId]) {
        if !nodes.is_empty() {
            self.send_indices(&self.marks, nodes);
            self.gl.draw_elements_with_i32(mode, nodes.len() as i32, Gl::UNSIGNED_INT, 0);
        }
    }
}

impl Renderer for WebGl {
    fn set_graph(&mut self, graph: Arc<DatasetView>) {
        self.node_count = graph.layout.len() as i32;
        self.gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.points));
        self.gl.buffer_data_with_array_buffer_view(
            Gl::ARRAY_BUFFER,
            &Float32Array::from(graph.layout.as_flattened()),
            Gl::STATIC_DRAW,
        );
        self.gl.vertex_attrib_pointer_with_i32(0, 2, Gl::FLOAT, false, 0, 0);
        self.gl.enable_vertex_attrib_array(0);
        self.send_indices(&self.edges, graph.dataset.edges.as_flattened());
    }

    fn set_colours(&mut self, colours: Arc<Vec<Colour>>) {
        self.gl.bind_buffer(Gl::ARRAY_BUFFER, Some(&self.colours));
        self.gl.buffer_data_with_u8_array(Gl::ARRAY_BUFFER, colours.as_flattened(), Gl::STATIC_DRAW);
        self.gl.vertex_attrib_pointer_with_i32(1, 4, Gl::UNSIGNED_BYTE, true, 0, 0);
        self.gl.enable_vertex_attrib_array(1);
    }

    fn draw_nodes(&self, frame: &Frame) {
        let gl = &self.gl;
        let &Frame { camera, size, pixel_ratio, .. } = frame;
        gl.viewport(0, 0, (size[0] * pixel_ratio) as i32, (size[1] * pixel_ratio) as i32);
        gl.clear(Gl::COLOR_BUFFER_BIT);
        let scale_x = 2.0 * camera.scale(size) / size[0];
        let scale_y = -2.0 * camera.scale(size) / size[1];
        gl.uniform4f(Some(&self.view), scale_x, scale_y, -camera.centre[0] * scale_x, -camera.centre[1] * scale_y);
        for Rings { nodes, radius, width } in frame.rings() {
            self.set_style(frame.mark_colour, [radius * pixel_ratio, (radius - width) * pixel_ratio]);
            self.draw_marks(Gl::POINTS, nodes);
        }
        self.set_style(frame.mark_colour, [0.0; 2]);
        self.draw_marks(Gl::LINES, frame.focus_edges.as_flattened());
        self.set_style([0; 4], [frame.node_radius * pixel_ratio, -1.0]);
        gl.draw_arrays(Gl::POINTS, 0, self.node_count);
    }

    fn draw_edges(&self, frame: &Frame, edges: Range<usize>) {
        self.set_style(frame.edge_colour, [0.0; 2]);
        self.gl.bind_buffer(Gl::ELEMENT_ARRAY_BUFFER, Some(&self.edges));
        let index_count = 2 * edges.len();
        let byte_offset = edges.start * size_of::<[u32; 2]>();
        self.gl.draw_elements_with_i32(Gl::LINES, index_count as i32, Gl::UNSIGNED_INT, byte_offset as i32);
    }

    fn finish(&self) -> LocalBoxFuture<'static, ()> {
        Box::pin(gpu_has_finished(self.gl.clone()))
    }
}
