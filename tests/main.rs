//! Tests of the whole product: the built binary, its database, its routes, and its pages in Chromium.

#![cfg(test)]

mod access;
mod allowance;
mod analyze;
mod backups;
mod benchmark_pages;
mod benchmark_reports;
mod benchmark_runs;
mod board;
mod browser;
mod checked_panel;
mod command_line;
mod data;
mod devices;
mod downloads;
mod experiments;
mod explorer;
mod faults;
mod few_labels;
mod formats;
mod graph_canvas;
mod history;
mod http;
mod large_graphs;
mod lessons;
mod limits;
mod local_models;
mod lost_work;
mod models_page;
mod moved_services;
mod offline;
mod playground;
mod presenting;
mod revisions;
mod runs;
mod services;
mod spending;
mod stage;
mod studies;
mod study_pages;
mod styles;
mod support;
mod teaching;
mod thinking;
mod tuning;
