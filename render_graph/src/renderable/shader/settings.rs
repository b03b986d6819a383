/// The methods of a renderable that runs the user's WGSL. It has the fields `declaration` and `code`, and `new`.
macro_rules! code_settings {
    () => {
        /// The same from its text, as `include_str!` gives it. Errors call its file `<name>`.
        ///
        /// The paths that it includes start where the frame's files do.
        pub fn from_source(name: &str, wgsl: &str) -> Self {
            let mut new = Self::new(name, "");
            new.code.set_source(patchlight_files::Text::new(format!("<{name}>"), wgsl));
            new
        }

        $crate::renderable::declaration::repeat_settings!();

        /// Reads a target, which WGSL knows by the same name. `bloom.glow` becomes `bloom_glow`.
        #[must_use]
        pub fn reads(self, source: impl Into<$crate::Source>) -> Self {
            let source = source.into();
            self.input(&source.input_name().replace('.', "_"), source)
        }

        /// Reads a target as it was one frame ago, which WGSL knows as `previous_NAME`.
        #[must_use]
        pub fn reads_previous(self, target: &str) -> Self {
            self.reads($crate::Source::previous(target))
        }

        /// Reads a target, which WGSL knows as `name`.
        #[must_use]
        pub fn input(mut self, name: &str, source: impl Into<$crate::Source>) -> Self {
            self.declaration
                .revise()
                .reads
                .push(($crate::renderable::shader::input_port(name), source.into()));
            self.code.inputs.push((name.into(), None));
            self
        }

        /// Reads a buffer as an `array<element>`, where `element` is a type in this WGSL.
        ///
        /// It has the buffer's name, after `previous_` for a [`Source::previous`](crate::Source::previous).
        #[must_use]
        pub fn reads_buffer(self, source: impl Into<$crate::Source>, element: &str) -> Self {
            let source = source.into();
            let prefix = if source.previous { "previous_" } else { "" };
            self.input_buffer(&format!("{prefix}{}", source.name.replace('.', "_")), source, element)
        }

        /// Reads a buffer, which WGSL knows as `name`.
        #[must_use]
        pub fn input_buffer(mut self, name: &str, source: impl Into<$crate::Source>, element: &str) -> Self {
            self.declaration
                .revise()
                .reads
                .push(($crate::renderable::shader::input_port(name), source.into()));
            self.code.inputs.push((name.into(), Some(element.into())));
            self
        }

        /// Reads a picture that is no target, such as noise or a palette, which WGSL knows as `name`.
        #[must_use]
        pub fn texture(mut self, name: &str, texture: &$crate::Texture) -> Self {
            self.declaration.revise();
            self.code.textures.push((name.into(), texture.clone()));
            self
        }

        /// Declares `params.NAME`, with the value that it has until it is [set](Self::set).
        #[must_use]
        pub fn param(mut self, name: &str, value: impl Into<$crate::ParamValue>) -> Self {
            self.declaration.revise();
            self.code.params.push((name.into(), $crate::renderable::shader::Setting::Own(value.into())));
            self
        }

        /// Declares `params.NAME`, which follows a [parameter](crate::Frame::param) or an input of the frame.
        #[must_use]
        pub fn param_from(mut self, name: &str, source: &str) -> Self {
            self.declaration
                .revise()
                .reads
                .push(($crate::renderable::shader::param_port(name), source.into()));
            self.code.params.push((name.into(), $crate::renderable::shader::Setting::Follows(None)));
            self
        }

        /// Declares `NAME` as an `array<element>` with `params.NAME_count` elements, where `element` is a type in
        /// this WGSL. It is empty until it is [set](Self::set_array).
        #[must_use]
        pub fn array(mut self, name: &str, element: &str) -> Self {
            self.declaration.revise();
            self.code.add_array(name, element);
            self
        }

        /// Changes a parameter, which must keep its type. Nothing is recompiled.
        #[inline]
        pub fn set(&mut self, name: &str, value: impl Into<$crate::ParamValue>) -> $crate::Result<()> {
            match self.code.own_mut(name) {
                Some(own) => own.assign(name, value.into()),
                None => Err(self.declaration.error(self.code.why_not_set(name))),
            }
        }

        /// Puts another picture in the place of a [texture](Self::texture). That takes a new plan, so for a picture that
        /// changes in every frame, read a target.
        pub fn set_texture(&mut self, name: &str, texture: &$crate::Texture) -> $crate::Result<()> {
            let textures = &mut self.code.textures;
            let Some(own) = textures.iter_mut().find(|own| own.0 == name) else {
                let hint = patchlight_files::suggestion(name, textures.iter().map(|own| &own.0));
                return Err(self.declaration.error(format!("it has no texture `{name}`{hint}")));
            };
            if std::mem::replace(&mut own.1, texture.clone()).stamp != texture.stamp {
                self.declaration.revise();
            }
            Ok(())
        }

        /// Gives an [array](Self::array) any number of elements. Nothing is recompiled.
        ///
        /// A field of the wrong type is an error here once the frame has been checked, and else in that check.
        pub fn set_array<E: $crate::ArrayElement>(
            &mut self,
            name: &str,
            elements: impl IntoIterator<Item = E>,
        ) -> $crate::Result<()> {
            let contents = $crate::renderable::param::Contents::new(elements);
            self.code.set_array(name, contents).map_err(|why| self.declaration.error(why))
        }
    };
}

pub(super) use code_settings;
