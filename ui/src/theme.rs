use patchlight_render::{Color, Font};

/// The colours and measures that widgets use. Start from [`Theme::dark`] or [`Theme::light`], and change the fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Theme {
    /// Panels and dialogs.
    pub surface: Color,
    /// Buttons, and popups.
    pub raised: Color,
    /// The same, under the pointer.
    pub hovered: Color,
    /// Fields, tracks and lists.
    pub sunken: Color,
    /// Edges and rules.
    pub border: Color,
    /// Text.
    pub text: Color,
    /// Text of less weight, and scroll bars.
    pub muted: Color,
    /// What is on, chosen or filled.
    pub accent: Color,
    /// Text and marks on the accent.
    pub on_accent: Color,
    /// What is wrong, such as two actions on one key.
    pub warning: Color,
    /// The ring around the focused widget.
    pub focus: Color,
    /// What a modal lays over the rest.
    pub veil: Color,
    /// Under panels and popups.
    pub shadow: Color,

    /// The font of all text. Others supply the characters that it lacks.
    pub font: Font,
    /// In logical pixels, as are all below.
    pub text_size: f32,
    /// That of headings.
    pub heading_size: f32,
    /// The height of a button or a field.
    pub control_height: f32,
    /// The width of the label before a slider, a dropdown or a field.
    pub label_width: f32,
    /// The corners of controls. Those of panels are half as large again.
    pub radius: f32,
    /// Between the children of a row, a column or a grid.
    pub gap: f32,
    /// Inside a panel.
    pub padding: f32,

    /// How much shows of what is disabled.
    pub disabled_opacity: f32,
    /// How many seconds a change of state takes.
    pub transition: f32,
    /// How many seconds pass before a tooltip shows.
    pub tooltip_delay: f32,
}

impl Theme {
    /// Light text on slate. It is the default.
    pub fn dark() -> Self {
        Self {
            surface: Color::hex(0x1c2030),
            raised: Color::hex(0x2c3249),
            hovered: Color::hex(0x3b4362),
            sunken: Color::hex(0x11141f),
            border: Color::hex(0x3d4564),
            text: Color::hex(0xe9ebf5),
            muted: Color::hex(0x99a1bf),
            accent: Color::hex(0x5b76f7),
            on_accent: Color::WHITE,
            warning: Color::hex(0xff7b87),
            focus: Color::hex(0xffcf7a),
            veil: Color::hex(0x05060c).opacity(0.85),
            shadow: Color::BLACK.opacity(0.7),
            font: Font::default(),
            text_size: 16.0,
            heading_size: 24.0,
            control_height: 36.0,
            label_width: 132.0,
            radius: 8.0,
            gap: 10.0,
            padding: 20.0,
            disabled_opacity: 0.22,
            transition: 0.12,
            tooltip_delay: 0.5,
        }
    }

    /// Dark text on white.
    pub fn light() -> Self {
        Self {
            surface: Color::hex(0xfafbfe),
            raised: Color::hex(0xeceef6),
            hovered: Color::hex(0xdde1ef),
            sunken: Color::hex(0xe4e7f1),
            border: Color::hex(0xc3c9dd),
            text: Color::hex(0x10131f),
            muted: Color::hex(0x535b78),
            accent: Color::hex(0x4660e0),
            warning: Color::hex(0xc4233a),
            focus: Color::hex(0xd97706),
            veil: Color::hex(0x10131f).opacity(0.7),
            shadow: Color::hex(0x10131f).opacity(0.35),
            disabled_opacity: 0.6,
            ..Self::dark()
        }
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self::dark()
    }
}
