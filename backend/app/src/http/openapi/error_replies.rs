//! The error replies, which follow from what an operation takes. No handler lists them itself.

use graphmoot_core::api::ErrorBody;
use utoipa::ToSchema;
use utoipa::openapi::path::{Operation, ParameterIn};
use utoipa::openapi::{Components, Content, Ref, RefOr, ResponseBuilder};

struct ErrorReply {
    status: &'static str,
    name: &'static str,
    description: &'static str,
    applies_to: fn(&Operation) -> bool,
}

const ERROR_REPLIES: [ErrorReply; 8] = [
    ErrorReply {
        status: "400",
        name: "BadRequest",
        description: "A parameter or the body cannot be read, or asks for something that cannot be done.",
        applies_to: |operation| operation.parameters.is_some() || operation.request_body.is_some(),
    },
    ErrorReply {
        status: "403",
        name: "Forbidden",
        description: "The caller may not do this. The token may be missing or out of date.",
        applies_to: |operation| !is_open_to_all(operation),
    },
    ErrorReply {
        status: "404",
        name: "NotFound",
        description: "What the path names does not exist.",
        applies_to: has_path_parameter,
    },
    ErrorReply { status: "413", name: "TooLarge", description: "The body is too large.", applies_to: takes_json },
    ErrorReply {
        status: "415",
        name: "NotJson",
        description: "The request lacks the header `Content-Type: application/json`.",
        applies_to: takes_json,
    },
    ErrorReply {
        status: "422",
        name: "WrongFields",
        description: "A field of the body is missing, unknown or of the wrong type.",
        applies_to: takes_json,
    },
    // Not `default`: a generated client would read that as the reply for any file whose type it does not know.
    ErrorReply {
        status: "4XX",
        name: "OtherRefusal",
        description: "Any other refusal. Status 409 means that the state of a run or a study does not allow this, and \
            429 that a limit was reached.",
        applies_to: |_| true,
    },
    ErrorReply { status: "500", name: "ServerFailure", description: "The server failed.", applies_to: |_| true },
];

fn is_open_to_all(operation: &Operation) -> bool {
    let role = operation.extensions.as_ref().and_then(|extensions| extensions.get("x-role"));
    role.is_some_and(|role| role == "visitor")
}

fn has_path_parameter(operation: &Operation) -> bool {
    let mut parameters = operation.parameters.iter().flatten();
    parameters.any(|parameter| matches!(parameter, RefOr::T(parameter) if parameter.parameter_in == ParameterIn::Path))
}

fn takes_json(operation: &Operation) -> bool {
    matches!(&operation.request_body, Some(RefOr::T(body)) if body.content.contains_key("application/json"))
}

pub fn declare(components: &mut Components) {
    for reply in ERROR_REPLIES {
        let content = Content::new(Some(Ref::from_schema_name(ErrorBody::name())));
        let response = ResponseBuilder::new().description(reply.description).content("application/json", content);
        components.responses.insert(reply.name.to_owned(), RefOr::T(response.build()));
    }
}

pub fn add_to(operation: &mut Operation) {
    for reply in ERROR_REPLIES {
        if (reply.applies_to)(operation) {
            let reference = RefOr::Ref(Ref::from_response_name(reply.name));
            operation.responses.responses.insert(reply.status.to_owned(), reference);
        }
    }
}
