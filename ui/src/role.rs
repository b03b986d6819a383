/// What kind of thing an element is, for tests to find it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A box that holds others.
    Group,
    /// Text to read.
    Label,
    /// A title.
    Heading,
    /// A picture or a target.
    Image,
    /// Something to press.
    Button,
    /// On or off.
    Checkbox,
    /// One of several choices that all show.
    Radio,
    /// A number along a line.
    Slider,
    /// A number around a circle.
    Knob,
    /// How far something has come.
    ProgressBar,
    /// A choice whose options open below it.
    Dropdown,
    /// One of those options.
    Option,
    /// One of several pages.
    Tab,
    /// A hint beside another element.
    Tooltip,
    /// A modal box or a popup.
    Dialog,
    /// A list that declares only the rows in sight.
    List,
    /// A button that waits for a key to bind.
    Binding,
    /// A graph of numbers.
    Plot,
    /// Text to edit.
    TextField,
    /// A kind of the game's own.
    Custom(&'static str),
}
