//! The well-known services, which fill in the form for a new one.

use graphmoot_core::api::Protocol;

#[derive(PartialEq)]
pub struct Preset {
    pub title: &'static str,
    pub name: &'static str,
    pub protocol: Protocol,
    pub address: &'static str,
    pub needs_key: bool,
}

pub static PRESETS: [Preset; 6] = [
    Preset {
        title: "OpenAI",
        name: "openai",
        protocol: Protocol::OpenAi,
        address: "https://api.openai.com/v1",
        needs_key: true,
    },
    Preset {
        title: "Anthropic",
        name: "anthropic",
        protocol: Protocol::Anthropic,
        address: "https://api.anthropic.com",
        needs_key: true,
    },
    Preset {
        title: "Gemini",
        name: "gemini",
        protocol: Protocol::OpenAi,
        address: "https://generativelanguage.googleapis.com/v1beta/openai",
        needs_key: true,
    },
    Preset {
        title: "OpenRouter",
        name: "openrouter",
        protocol: Protocol::OpenAi,
        address: "https://openrouter.ai/api/v1",
        needs_key: true,
    },
    Preset {
        title: "Ollama",
        name: "ollama",
        protocol: Protocol::Ollama,
        address: "http://127.0.0.1:11434",
        needs_key: false,
    },
    Preset { title: "Another address", name: "lab", protocol: Protocol::OpenAi, address: "", needs_key: false },
];
